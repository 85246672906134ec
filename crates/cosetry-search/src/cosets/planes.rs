//! A bit for each position of a coset, in the two layouts that let one whole plane be moved into another.
//!
//! A move permutes the rows and the columns separately. [`Lines`] has whole rows, which are picked in any order and
//! then transposed. That gives a word for each column, and those are picked in any order into [`Strips`].

#![allow(unsafe_code, reason = "the loop that marks a bucket, whose indices the axes guarantee")]

use cosetry_index::CosetIndex;

use super::Key;
use crate::rows::{Instructions, prefetch, prefetch_for_write};

/// The words of a row that are transposed together, one in each lane of a vector.
const LANES: usize = 4;

/// How many keys a mark waits for its cache line. That saves a third of the time in a plane of 9 MB.
const LOOKAHEAD: usize = 64;

type Tile = [[u64; LANES]; 64];

const BLANK: [u64; LANES] = [0; LANES];

/// Row after row. Buckets are sorted by row, so they are marked here.
pub(super) struct Lines {
    words: Vec<[u64; LANES]>,
    /// The groups of [`LANES`] words in a row.
    stride: usize,
    /// The keys that have been marked since it was cleared.
    pub products: u64,
    tiles: Vec<Tile>,
    picks: Vec<u16>,
    instructions: Instructions,
}

/// 64 rows at a time, with a word for each column.
pub(super) struct Strips(Vec<u64>);

impl Lines {
    /// It takes no memory until it is marked.
    pub fn new(index: &CosetIndex) -> Self {
        let stride = index.columns().div_ceil(64 * LANES);
        let (words, tiles, picks) = Default::default();
        Self { words, stride, products: 0, tiles, picks, instructions: Instructions::best() }
    }

    pub fn bytes(index: &CosetIndex) -> u64 {
        ((index.axes()[0].size() + 128) * index.columns().next_multiple_of(64 * LANES) / 8) as u64
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.products) > 0 {
            self.words.fill(BLANK);
        }
    }

    /// Marks each of `keys` at the row and the column that the tables give. A whole search spends most of its time here,
    /// and checking each index would add a third.
    #[inline(never)]
    pub fn mark<K: Key>(&mut self, index: &CosetIndex, keys: &[K], [rows, columns]: [&[u16]; 2]) {
        const BITS: [u8; 8] = [1, 2, 4, 8, 16, 32, 64, 128];
        self.words.resize(index.axes()[0].size() * self.stride, BLANK);
        assert!(rows.len() >= index.axes()[0].size() && columns.len() >= index.axes()[1].size());
        // Bytes are marked, as neighbouring keys often share a word.
        let (bytes, width) = (self.words.as_mut_ptr().cast::<u8>(), 64 * LANES * self.stride);
        let fetch = |key: &K| {
            // SAFETY: a key holds values of the axes.
            let [row, column] = unsafe {
                [
                    rows.get_unchecked(usize::from(key.value(0))),
                    columns.get_unchecked(usize::from(key.value(1))),
                ]
            };
            let place = usize::from(*row) * width + usize::from(*column);
            prefetch_for_write(bytes.wrapping_add(byte_of(place)));
            place
        };
        // SAFETY: the first table gives a row and the second a column, so each place that is fetched lies in the plane.
        let set = |place: usize| unsafe { *bytes.add(byte_of(place)) |= BITS[place % 8] };
        let (first, rest) = keys.split_at(keys.len().min(LOOKAHEAD));
        let waiting = &mut [0; LOOKAHEAD][..first.len()];
        waiting.iter_mut().zip(first).for_each(|(place, key)| *place = fetch(key));
        for keys in rest.chunks(LOOKAHEAD) {
            waiting.iter_mut().zip(keys).for_each(|(place, key)| set(std::mem::replace(place, fetch(key))));
        }
        waiting.iter().copied().for_each(set);
        self.products += keys.len() as u64;
    }

    /// A test of whether a row and a column are marked.
    #[inline(always)]
    pub fn reader(&self) -> impl Fn(u16, u16) -> bool {
        let (bytes, width): (&[u8], _) = (bytemuck::cast_slice(&self.words), 8 * LANES * self.stride);
        move |row, column| bytes[usize::from(row) * width + byte_of(column.into())] >> (column % 8) & 1 == 1
    }

    /// Adds to `strips` each position whose row and column, through the tables, are marked here.
    pub fn move_into(&mut self, index: &CosetIndex, strips: &mut Strips, [rows, columns]: [&[u16]; 2]) {
        let (height, width, stride) = (index.rows(), index.columns(), self.stride);
        let mut strips = strips.0.chunks_exact_mut(width);
        // With a power of two of words, a mask spares each pick its check.
        self.tiles.resize(stride.next_power_of_two(), [BLANK; 64]);
        for (rows, columns) in rows[..index.axes()[0].size()].chunks(height).zip(columns.chunks(width)) {
            self.picks.clear();
            self.picks.extend(columns.iter().map(|&column| place_in_tiles(column.into()) as u16));
            for (at, (own, strip)) in rows.chunks(64).zip(&mut strips).enumerate() {
                let line = |row: &u16| &self.words[usize::from(*row) * stride..][..stride];
                let lines: [_; 64] = std::array::from_fn(|at| line(own.get(at).unwrap_or(&own[0])));
                let mut coming = rows.iter().skip(64 * (at + 1)).take(64).flat_map(|row| line(row).chunks(2));
                let used = u64::MAX >> (64 - own.len());
                self.instructions.compiled(
                    #[inline(always)]
                    || {
                        for (group, tile) in self.tiles[..stride].iter_mut().enumerate() {
                            for words in coming.by_ref().take(32) {
                                prefetch(words.as_ptr());
                            }
                            transpose(
                                #[inline(always)]
                                |row| lines[row][group],
                                tile,
                            );
                        }
                        let words = self.tiles.as_flattened().as_flattened();
                        let last = words.len().checked_sub(1).expect("there is a tile");
                        for (word, &pick) in strip.iter_mut().zip(&self.picks) {
                            *word |= words[usize::from(pick) & last] & used;
                        }
                    },
                );
            }
        }
    }

    /// Becomes a copy of `strips`.
    pub fn copy_of(&mut self, index: &CosetIndex, strips: &Strips) {
        let (height, stride) = (index.rows(), self.stride);
        self.words.resize(index.axes()[0].size() * stride, BLANK);
        let lines = self.words.chunks_mut(height * stride).flat_map(|run| run.chunks_mut(64 * stride));
        let mut tile = [BLANK; 64];
        for (lines, strip) in lines.zip(strips.0.chunks(index.columns())) {
            self.instructions.compiled(
                #[inline(always)]
                || {
                    for (group, words) in strip.chunks(64 * LANES).enumerate() {
                        let mut columns = [BLANK; 64];
                        for (column, &word) in words.iter().enumerate() {
                            columns[column % 64][column / 64 % LANES] = word;
                        }
                        transpose(
                            #[inline(always)]
                            |row| columns[row],
                            &mut tile,
                        );
                        lines
                            .chunks_exact_mut(stride)
                            .zip(&tile)
                            .for_each(|(line, words)| line[group] = *words);
                    }
                },
            );
        }
        self.products = 1;
    }
}

/// Where the word of `column` lies among the transposed tiles of 64 rows.
#[inline(always)]
fn place_in_tiles(column: usize) -> usize {
    (column / (64 * LANES) * 64 + column % 64) * LANES + column / 64 % LANES
}

/// The byte that holds the bit at `place`, so that each word has its bits in order.
#[inline(always)]
fn byte_of(place: usize) -> usize {
    (place / 8) ^ if cfg!(target_endian = "big") { 7 } else { 0 }
}

/// Transposes the 64 by 64 bits of each lane of the `rows`, by exchanging ever smaller squares. Eight rows at a time
/// stay in registers for three of the six exchanges.
#[inline(always)]
fn transpose(rows: impl Fn(usize) -> [u64; LANES], tile: &mut Tile) {
    #[inline(always)]
    fn exchange<const APART: usize, const SIDE: usize>(eight: &mut [[u64; LANES]; 8]) {
        let mask = u64::MAX / ((1 << SIDE) + 1);
        for pair in 0..4 {
            let upper = pair / APART * 2 * APART + pair % APART;
            let [mut high, mut low] = [eight[upper], eight[upper + APART]];
            for (high, low) in high.iter_mut().zip(&mut low) {
                let change = (*high >> SIDE ^ *low) & mask;
                (*high, *low) = (*high ^ change << SIDE, *low ^ change);
            }
            [eight[upper], eight[upper + APART]] = [high, low];
        }
    }
    for first in 0..8 {
        let mut eight = [BLANK; 8];
        for (at, words) in eight.iter_mut().enumerate() {
            *words = rows(first + 8 * at);
        }
        exchange::<4, 32>(&mut eight);
        exchange::<2, 16>(&mut eight);
        exchange::<1, 8>(&mut eight);
        for (at, words) in eight.into_iter().enumerate() {
            tile[first + 8 * at] = words;
        }
    }
    for eight in tile.as_chunks_mut::<8>().0 {
        exchange::<4, 4>(eight);
        exchange::<2, 2>(eight);
        exchange::<1, 1>(eight);
    }
}

impl Strips {
    pub fn new(index: &CosetIndex) -> Self {
        Self(vec![0; Self::bytes(index) as usize / 8])
    }

    pub fn bytes(index: &CosetIndex) -> u64 {
        (index.rows().div_ceil(64) * index.axes()[1].size() * 8) as u64
    }

    pub fn count(&self) -> u64 {
        Instructions::best().compiled(
            #[inline(always)]
            || self.0.iter().fold(0, |sum, word| sum + u64::from(word.count_ones())),
        )
    }

    pub fn has<K: Key>(&self, index: &CosetIndex, key: K) -> bool {
        let ([row, column], height, width) =
            ([0, 1].map(|axis| usize::from(key.value(axis))), index.rows(), index.columns());
        let strip = row / height * height.div_ceil(64) + row % height / 64;
        self.0[strip * width + column % width] >> (row % height % 64) & 1 == 1
    }

    /// The keys of the clear bits.
    pub fn unmarked<K: Key>(&self, index: &CosetIndex) -> impl Iterator<Item = K> {
        let (height, width) = (index.rows(), index.columns());
        self.0.chunks(width).enumerate().flat_map(move |(strip, words)| {
            let (run, first) = (strip / height.div_ceil(64), strip % height.div_ceil(64) * 64);
            let rows = u64::MAX >> (64 - (height - first).min(64));
            words.iter().enumerate().flat_map(move |(column, word)| {
                let gaps =
                    std::iter::successors(Some(!word & rows), |gaps| Some(gaps & gaps.wrapping_sub(1)));
                gaps.take_while(|&gaps| gaps != 0).map(move |gaps| {
                    let values =
                        [run * height + first + gaps.trailing_zeros() as usize, run * width + column];
                    K::from_fn(|axis| values[axis] as u16)
                })
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tile_is_transposed_in_each_lane() {
        let tile: Tile = std::array::from_fn(|row| {
            std::array::from_fn(|lane| cosetry_group::scatter((row * LANES + lane) as u64))
        });
        let mut transposed = [BLANK; 64];
        transpose(|row| tile[row], &mut transposed);
        let bit = |row: usize, column: usize, lane: usize| (tile[row][lane] >> column & 1) << row;
        let plain: Tile = std::array::from_fn(|column| {
            std::array::from_fn(|lane| (0..64).map(|row| bit(row, column, lane)).sum())
        });
        assert_eq!(transposed, plain);
    }
}
