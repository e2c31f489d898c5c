//! Choosing the instruction set at run time.

use std::sync::LazyLock;

use super::portable::Words;
use super::vector::{Plane, Vector};
use crate::base::{Error, Result};
use crate::grid::board::Size;

/// Work to compile for each instruction set. `run` and all it calls must be `#[inline(always)]`,
/// or they are compiled for none.
pub trait Kernel<S: Size> {
    type Output;

    fn run<One: Plane<S>, Many: Vector<S>>(self) -> Self::Output;
}

/// Makes each function a [`Kernel`], and a method of [`Simd`] that runs it. A function may name the
/// size `S` and the registers `One` and `Many`, and writes its references with the lifetime `'a`.
macro_rules! kernels {
    ($($(#[$attribute:meta])* fn $name:ident($($arg:ident: $type:ty),*) -> $output:ty $body:block)*) => {
        impl $crate::grid::kernel::Simd {$(
            $(#[$attribute])*
            pub fn $name<'a, S: Size>(self, $($arg: $type),*) -> $output {
                struct Arguments<'a, S: Size>($($type),*);

                impl<'a, S: Size> $crate::grid::kernel::Kernel<S> for Arguments<'a, S> {
                    type Output = $output;

                    #[inline(always)]
                    fn run<One: Plane<S>, Many: Vector<S>>(self) -> $output {
                        let Self($($arg),*) = self;
                        $body
                    }
                }
                self.run(Arguments($($arg),*))
            }
        )*}
    };
}
pub(super) use kernels;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Off,
    Avx2,
    Avx512,
}

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Level);

const LEVELS: [(&str, Level); 3] = [("off", Level::Off), ("avx2", Level::Avx2), ("avx512", Level::Avx512)];

impl Simd {
    /// The widest that `LAB_SIMD` allows.
    pub fn best() -> Self {
        static BEST: LazyLock<Level> = LazyLock::new(|| detect().min(cap().unwrap_or(Level::Off)));
        Self(*BEST)
    }

    /// Up to [`Self::best`], the portable one first.
    pub fn all() -> impl Iterator<Item = Self> {
        LEVELS.into_iter().map(|(_, level)| Self(level)).filter(|simd| simd.0 <= Self::best().0)
    }

    /// Refuses a `LAB_SIMD` that names no level.
    pub fn check_setting() -> Result<()> {
        cap().map(drop)
    }

    pub fn name(self) -> &'static str {
        LEVELS[self.0 as usize].0
    }

    #[inline(always)]
    pub fn run<S: Size, K: Kernel<S>>(self, kernel: K) -> K::Output {
        if const { S::SIDE > 64 } {
            return run_portable(kernel);
        }
        match self.0 {
            // SAFETY: a `Simd` never exceeds what `detect` found.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 if const { S::SIDE <= 32 } => unsafe { run_avx512(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 | Level::Avx512 => unsafe { run_avx2(kernel) },
            _ => run_portable(kernel),
        }
    }
}

fn cap() -> Result<Level> {
    let setting = std::env::var("LAB_SIMD").unwrap_or_default().to_lowercase();
    match LEVELS.iter().find(|(name, _)| *name == setting) {
        Some(&(_, level)) => Ok(level),
        None if setting.is_empty() => Ok(Level::Avx512),
        None => Err(Error::unknown("LAB_SIMD level", &setting, LEVELS.map(|(name, _)| name))),
    }
}

fn detect() -> Level {
    #[cfg(target_arch = "x86_64")]
    {
        use is_x86_feature_detected as has;
        if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
            return if has!("avx512f") && has!("avx512bw") && has!("avx512vl") { Level::Avx512 } else { Level::Avx2 };
        }
    }
    Level::Off
}

#[inline(never)]
fn run_portable<S: Size, K: Kernel<S>>(kernel: K) -> K::Output {
    kernel.run::<Words<S>, Words<S>>()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn run_avx2<S: Size, K: Kernel<S>>(kernel: K) -> K::Output {
    kernel.run::<S::OneAvx2, S::ManyAvx2>()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512vl")]
fn run_avx512<S: Size, K: Kernel<S>>(kernel: K) -> K::Output {
    kernel.run::<S::OneAvx512, S::ManyAvx512>()
}
