//! The inner loop of the row search: one block takes in its neighbours. It is written once, over
//! [`Lanes`], and compiled for each instruction set and each width of row.

#![allow(unsafe_code, reason = "vector instructions, and indices that the carry tables guarantee")]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod block;
mod fetch;
mod lanes;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod pass;
mod words;

use cosetry_index::RowTables;

use self::lanes::{Lanes, Picks, Portable};
pub use self::lanes::{prefetch, prefetch_for_write};
use super::pull::Run;
use super::{Gain, Sources};

/// The bytes of a block and of a plane from which blocks are streamed. A smaller plane is still cached at the next level.
const SHORTEST_STREAM: u64 = 1 << 10;
const SMALLEST_STREAMED_PLANE: u64 = 32 << 20;

/// An instruction set that this processor has. All give the same bits.
#[derive(Clone, Copy)]
pub struct Instructions(Set);

#[derive(Clone, Copy)]
enum Set {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    Neon(neon::Neon),
}

impl Instructions {
    /// Every set that this processor has, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Set::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Set::Avx2),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            neon::Neon::detect().map(Set::Neon),
            Some(Set::Portable),
        ];
        sets.into_iter().flatten().map(Self)
    }

    /// The fastest set that this processor has.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self(Set::Portable))
    }

    /// Its usual name.
    pub fn name(self) -> &'static str {
        match self.0 {
            Set::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Set::Avx2(_) => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Set::Avx512(_) => "AVX-512",
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Set::Neon(_) => "NEON",
        }
    }

    /// Runs `job`, which the compiler may vectorise with this set. Only what is inlined into it gains.
    #[inline(always)]
    pub fn compiled<T>(self, job: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if !matches!(self.0, Set::Portable) {
            #[target_feature(enable = "avx2,popcnt")]
            fn with_avx2<T>(job: impl FnOnce() -> T) -> T {
                job()
            }
            // SAFETY: either of the other sets proves these features.
            return unsafe { with_avx2(job) };
        }
        job()
    }

    /// The picks of a row whose bits come from `images`.
    fn picks(self, images: &[u8]) -> impl Iterator<Item = Picks> {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Set::Avx512(_) => images.chunks(64).map(avx512::picks as fn(&[u8]) -> Picks),
            _ => images.chunks(32).map(Picks::bytes_and_masks as fn(&[u8]) -> Picks),
        }
    }
}

/// The carry tables, with their bit permutations in the form that the vector code wants.
pub(super) struct Kernel<'g> {
    tables: &'g RowTables,
    /// By bit permutation, then by word.
    picks: Vec<Picks>,
    instructions: Instructions,
    /// Whether finished blocks are written past the caches.
    streams: bool,
}

impl<'g> Kernel<'g> {
    pub fn new(tables: &'g RowTables, instructions: Instructions) -> Self {
        let block_bytes = (4 * tables.rows() * tables.bits().div_ceil(32)) as u64;
        let shuffles = tables.bit_images().chunks_exact(tables.bits());
        Self {
            tables,
            picks: shuffles.flat_map(|images| instructions.picks(images)).collect(),
            instructions,
            streams: cfg!(target_arch = "x86_64")
                && block_bytes >= SHORTEST_STREAM
                && block_bytes * tables.blocks() >= SMALLEST_STREAMED_PLANE,
        }
    }

    /// The most memory that a kernel for `tables` takes.
    pub fn bytes(tables: &RowTables) -> u64 {
        (tables.bit_images().len() / tables.bits() * tables.bits().div_ceil(32) * size_of::<Picks>()) as u64
    }

    /// Pulls into every run of blocks that `runs` yields.
    pub fn pull<'r>(&self, runs: &mut dyn Iterator<Item = Run<'r>>, sources: &dyn Sources) -> Gain {
        match self.instructions.0 {
            Set::Portable => self.pull_with(Portable, runs, sources),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `lanes` proves the features.
            Set::Avx2(lanes) => unsafe { self.pull_with_avx2(lanes, runs, sources) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `lanes` proves the features.
            Set::Avx512(lanes) => unsafe { self.pull_with_avx512(lanes, runs, sources) },
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Set::Neon(lanes) => self.pull_with(lanes, runs, sources),
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,popcnt")]
    fn pull_with_avx2<'r>(
        &self,
        lanes: avx2::Avx2,
        runs: &mut dyn Iterator<Item = Run<'r>>,
        sources: &dyn Sources,
    ) -> Gain {
        self.pull_with(lanes, runs, sources)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512bw,avx512vl,avx512vbmi,avx512vpopcntdq,popcnt")]
    fn pull_with_avx512<'r>(
        &self,
        lanes: avx512::Avx512,
        runs: &mut dyn Iterator<Item = Run<'r>>,
        sources: &dyn Sources,
    ) -> Gain {
        self.pull_with(lanes, runs, sources)
    }

    #[inline(always)]
    fn pull_with<'r>(
        &self,
        lanes: impl Lanes,
        runs: &mut dyn Iterator<Item = Run<'r>>,
        sources: &dyn Sources,
    ) -> Gain {
        match self.tables.bits().div_ceil(32) {
            1 => block::pull::<1>(self, lanes, runs, sources),
            2 => block::pull::<2>(self, lanes, runs, sources),
            3 => block::pull::<3>(self, lanes, runs, sources),
            _ => block::pull::<4>(self, lanes, runs, sources),
        }
    }
}
