//! Choosing the instruction set at run time.

use std::sync::LazyLock;

use super::bands::spread;
use super::portable::Words;
use super::vector::{Plane, Vector};
use crate::games::lightcycle::board::{Bit, Board, Size};
use crate::{Error, Result};

/// Work to compile for each instruction set. `run` and all it calls must be `#[inline(always)]`,
/// or they are compiled for none.
pub trait Kernel<S: Size> {
    type Output;

    fn run<One: Plane<S>, Many: Vector<S>>(self) -> Self::Output;
}

/// Makes each function a [`Kernel`], and a method of [`Simd`] that runs it. A function first names
/// that `Simd`, may use the size `S` and the registers `One` and `Many`, and writes its references
/// with the lifetime `'a`.
macro_rules! kernels {
    ($($(#[$attribute:meta])* fn $name:ident($simd:ident, $($arg:ident: $type:ty),*) -> $output:ty $body:block)*) => {
        impl $crate::games::lightcycle::kernel::Simd {$(
            $(#[$attribute])*
            pub fn $name<'a, S: Size>(self, $($arg: $type),*) -> $output {
                struct Arguments<'a, S: Size>($crate::games::lightcycle::kernel::Simd, $($type),*);

                impl<'a, S: Size> $crate::games::lightcycle::kernel::Kernel<S> for Arguments<'a, S> {
                    type Output = $output;

                    #[inline(always)]
                    fn run<One: Plane<S>, Many: Vector<S>>(self) -> $output {
                        let Self($simd, $($arg),*) = self;
                        $body
                    }
                }
                self.run(Arguments(self, $($arg),*))
            }
        )*}
    };
}
pub(super) use kernels;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Off,
    Neon,
    Avx2,
    Avx512,
}

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Level);

const LEVELS: [(&str, Level); 4] =
    [("off", Level::Off), ("neon", Level::Neon), ("avx2", Level::Avx2), ("avx512", Level::Avx512)];

impl Simd {
    /// The widest that `LAB_SIMD` allows.
    pub fn best() -> Self {
        static BEST: LazyLock<Simd> = LazyLock::new(|| Simd::all().last().expect("every CPU has the portable one"));
        *BEST
    }

    /// Up to [`Self::best`], the portable one first.
    pub fn all() -> impl Iterator<Item = Self> {
        let cap = cap().unwrap_or(Level::Off);
        LEVELS.into_iter().filter(move |&(_, level)| level <= cap && is_present(level)).map(|(_, level)| Self(level))
    }

    /// [`Self::all`], for a test. It says which others the test skips.
    #[cfg(test)]
    pub fn tested() -> Vec<Self> {
        use std::io::Write;
        let (all, test) = (Self::all().collect::<Vec<_>>(), std::thread::current());
        for (name, _) in LEVELS.into_iter().filter(|&(_, level)| !all.contains(&Self(level))) {
            // The test harness would swallow `eprintln!`.
            let test = test.name().unwrap_or_default();
            writeln!(std::io::stderr(), "{test}: skipped {name}, which the CPU lacks or LAB_SIMD rules out").unwrap();
        }
        all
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
            // SAFETY: a `Simd` is a level that `is_present`, and AVX-512 includes AVX2.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 if const { S::SIDE <= 32 } => unsafe { run_avx512(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 | Level::Avx512 => unsafe { run_avx2(kernel) },
            #[cfg(target_arch = "aarch64")]
            Level::Neon if const { S::SIDE <= 32 } => run_neon(kernel),
            _ => run_portable(kernel),
        }
    }

    /// Calls `work` in a copy for AVX2 if `simd` has that. As with a [`Kernel`], all of it must be `#[inline(always)]`.
    #[inline(always)]
    pub fn call<T>(simd: Option<Self>, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        match simd.map(|simd| simd.0) {
            // SAFETY: as in `run`.
            #[cfg(target_arch = "x86_64")]
            Some(Level::Avx2 | Level::Avx512) => unsafe { with_avx2(work) },
            _ => work(),
        }
    }

    /// See [`spread`]. All kernels share one copy of it for each size and instruction set.
    #[inline(never)]
    pub(super) fn spread_in_bands<S: Size, const WAVES: usize>(
        self,
        free: &Board<S>,
        heads: [Bit; 2],
        boards: Option<&mut [Board<S>; WAVES]>,
    ) -> [i32; WAVES] {
        match self.0 {
            // SAFETY: as in `run`.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 | Level::Avx512 if const { S::SIDE > 32 } => unsafe { spread_avx2(free, heads, boards) },
            #[cfg(target_arch = "aarch64")]
            Level::Neon if const { S::SIDE > 32 } => {
                spread::<S, std::arch::aarch64::uint32x4_t, _>(free, heads, boards)
            }
            #[cfg(target_arch = "x86_64")]
            _ => spread::<S, std::arch::x86_64::__m128i, _>(free, heads, boards),
            #[cfg(not(target_arch = "x86_64"))]
            _ => spread::<S, u64, _>(free, heads, boards),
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

fn is_present(level: Level) -> bool {
    #[cfg(target_arch = "x86_64")]
    use is_x86_feature_detected as has;
    match level {
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt"),
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => is_present(Level::Avx2) && has!("avx512f") && has!("avx512bw") && has!("avx512vl"),
        Level::Neon => cfg!(target_arch = "aarch64"),
        _ => level == Level::Off,
    }
}

#[cfg(target_arch = "aarch64")]
#[inline(never)]
fn run_neon<S: Size, K: Kernel<S>>(kernel: K) -> K::Output {
    kernel.run::<S::Neon, S::Neon>()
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

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn spread_avx2<S: Size, const WAVES: usize>(
    free: &Board<S>,
    heads: [Bit; 2],
    boards: Option<&mut [Board<S>; WAVES]>,
) -> [i32; WAVES] {
    spread::<S, std::arch::x86_64::__m256i, _>(free, heads, boards)
}
