//! Bit-parallel kernels. Each is written once over [`vector::Vector`], and runs on the widest
//! instruction set that the CPU has and `LAB_SIMD` allows. All levels give the same numbers.

mod bands;
mod cache;
mod chambers;
mod dispatch;
mod distances;
#[cfg(target_arch = "aarch64")]
pub(super) mod neon;
mod portable;
pub mod queue;
mod region;
mod siblings;
mod territory;
#[cfg(test)]
mod tests;
mod vector;
mod wave;
#[cfg(target_arch = "x86_64")]
pub(super) mod x86;

pub use cache::TerritoryCache;
pub use dispatch::{Kernel, Simd};
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use portable::Words;
pub use siblings::Siblings;
pub use territory::{Detail, Marks, Measurements, Territory};
pub use vector::{Plane, Vector};
