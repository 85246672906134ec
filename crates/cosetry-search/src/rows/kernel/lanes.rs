//! The one vector operation of the row search, and its portable form.
//!
//! Any 32 bits of a 128-bit row are gathered with a byte shuffle, which brings each wanted bit's byte to
//! its place, and an AND, which keeps that bit. Results from many rows are ORed as bytes, and narrowed to
//! bits only once.

/// What it takes to make some words of a shuffled row, in the form that one instruction set wants.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Picks(pub [[u8; 32]; 2]);

impl Picks {
    /// For one word whose bits come from `images`: bit `i` is `row[byte[i]] & mask[i]`.
    pub fn bytes_and_masks(images: &[u8]) -> Self {
        let half = |entry: fn(&u8) -> u8| std::array::from_fn(|at| images.get(at).map_or(0, entry));
        Self([half(|image| image / 8), half(|image| 1 << (image % 8))])
    }
}

/// An instruction set. A value proves that the processor has it.
pub trait Lanes: Copy {
    /// A row, ready to be picked from.
    type Row: Copy;
    /// 32 bytes for each word, each of which stands for a bit.
    type Sum: Copy;
    /// The words that one `Picks` makes.
    const WIDTH: usize = 1;

    fn load<const WORDS: usize>(self, row: &[u32; WORDS]) -> Self::Row;
    fn zero(self) -> Self::Sum;
    fn pick(self, sum: Self::Sum, row: Self::Row, picks: &Picks) -> Self::Sum;
    fn narrow(self, sum: Self::Sum) -> u64;
}

#[inline(always)]
pub fn padded<const WORDS: usize>(row: &[u32; WORDS]) -> [u32; 4] {
    std::array::from_fn(|word| row.get(word).copied().unwrap_or(0))
}

/// Plain Rust, for any processor.
#[derive(Clone, Copy)]
pub struct Portable;

impl Lanes for Portable {
    type Row = [u8; 16];
    type Sum = u32;

    #[inline(always)]
    fn load<const WORDS: usize>(self, row: &[u32; WORDS]) -> [u8; 16] {
        bytemuck::cast(padded(row).map(u32::to_le))
    }

    #[inline(always)]
    fn zero(self) -> u32 {
        0
    }

    #[inline(always)]
    fn pick(self, sum: u32, row: [u8; 16], picks: &Picks) -> u32 {
        let [byte, mask] = &picks.0;
        let bit = |at: usize| u32::from(row[usize::from(byte[at] % 16)] & mask[at] != 0) << at;
        (0..32).fold(sum, |sum, at| sum | bit(at))
    }

    #[inline(always)]
    fn narrow(self, sum: u32) -> u64 {
        sum.into()
    }
}

/// Copies `words` past the caches, which spares reading the old lines of `target`.
///
/// # Safety
///
/// This thread must call [`end_streams`] before anything touches `target` again.
#[inline(always)]
pub unsafe fn stream(target: &mut [u32], words: &[u32]) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{__m128i, _mm_stream_si128};
        // A line that is streamed in part is slower than one that is read.
        let (head, rest) = target.split_at_mut(target.as_ptr().align_offset(64).min(target.len()));
        let (lines, tail) = rest.as_chunks_mut::<16>();
        let (first, rest) = words.split_at(head.len());
        let (whole, last) = rest.as_chunks::<16>();
        head.copy_from_slice(first);
        for (line, words) in lines.iter_mut().zip(whole) {
            for (at, quarter) in bytemuck::cast::<_, [__m128i; 4]>(*words).into_iter().enumerate() {
                // SAFETY: every x86-64 processor has SSE2, the line is aligned, and the caller ends the stream.
                unsafe { _mm_stream_si128(line.as_mut_ptr().cast::<__m128i>().add(at), quarter) };
            }
        }
        tail.copy_from_slice(last);
    }
    #[cfg(not(target_arch = "x86_64"))]
    target.copy_from_slice(words);
}

/// Orders all that this thread has streamed before its later stores.
#[inline(always)]
pub fn end_streams() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE.
    unsafe {
        std::arch::x86_64::_mm_sfence();
    }
}

/// Asks for the cache line of `address`, which need not be valid.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T1);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults, and changes nothing that a program can see.
    unsafe {
        std::arch::asm!("prfm pldl2keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// The same into the first cache, for a line that is about to be changed.
#[inline(always)]
pub fn prefetch_for_write<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    prefetch(address);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_is_a_copy_at_any_alignment() {
        for (start, length) in (0..16).flat_map(|start| (0..70).map(move |length| (start, length))) {
            let (mut streamed, mut copied, words) = ([0; 96], [0; 96], Vec::from_iter(1..=length as u32));
            // SAFETY: the stream ends at once.
            unsafe { stream(&mut streamed[start..][..length], &words) };
            end_streams();
            copied[start..][..length].copy_from_slice(&words);
            assert_eq!(streamed, copied);
        }
    }
}
