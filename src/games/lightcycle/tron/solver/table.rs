//! The transposition table. It stores whole keys, so it never mistakes one position for another.
//!
//! It is split into shards, each with its own lock. A shard starts empty and doubles as it fills, so
//! an easy problem costs little memory, and a new table costs no time.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::os::memory;

const SHARDS: usize = 64;
const WAYS: usize = 4;
const FIRST_BUCKETS: usize = 8;

pub trait Key: Copy + Default + Eq {
    fn hash(&self) -> u64;
}

pub trait Value: Copy + Default {
    /// The nodes that it took to find; the entry with the fewest is replaced first. 0 marks an empty entry.
    fn work(&self) -> u32;
}

pub struct Table<K, V> {
    shards: Vec<Mutex<Shard<K, V>>>,
    /// The address and the number of each shard's buckets, for use without its lock. They may be out of date.
    places: [(AtomicUsize, AtomicUsize); SHARDS],
    max_buckets: usize,
}

#[repr(align(64))]
struct Shard<K, V> {
    buckets: Vec<Bucket<K, V>>,
    entries_added: usize,
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket<K, V>([(K, V); WAYS]);

impl<K: Key, V: Value> Table<K, V> {
    pub fn new(max_bytes: usize) -> Self {
        let shards = (0..SHARDS).map(|_| Mutex::new(Shard { buckets: Vec::new(), entries_added: 0 })).collect();
        // A shard that grows needs its old buckets and its new ones for a moment.
        let max_buckets = (max_bytes / (SHARDS + SHARDS / 8) / size_of::<Bucket<K, V>>()).max(1);
        Self { shards, places: std::array::from_fn(|_| Default::default()), max_buckets }
    }

    /// Starts to bring the place of `key` into the processor's cache.
    #[inline(always)]
    pub fn prefetch(&self, key: &K) {
        let (hash, size) = (key.hash(), size_of::<Bucket<K, V>>());
        let (address, count) = &self.places[hash as usize % SHARDS];
        let bucket = address.load(Relaxed) + index(hash, count.load(Relaxed)) * size;
        (0..size).step_by(64).for_each(|offset| memory::prefetch(bucket + offset));
    }

    #[inline(always)]
    fn shard(&self, hash: u64) -> MutexGuard<'_, Shard<K, V>> {
        self.shards[hash as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline(always)]
    pub fn get(&self, key: &K) -> Option<V> {
        let hash = key.hash();
        let shard = self.shard(hash);
        let bucket = shard.buckets.get(index(hash, shard.buckets.len()))?;
        bucket.0.iter().find(|(stored, value)| stored == key && value.work() > 0).map(|&(_, value)| value)
    }

    #[cfg(test)]
    pub fn keys(&self) -> Vec<K> {
        let entries =
            (0..SHARDS as u64).flat_map(|shard| self.shard(shard).buckets.clone()).flat_map(|bucket| bucket.0);
        entries.filter(|(_, value)| value.work() > 0).map(|(key, _)| key).collect()
    }

    /// Calls `change` with the value of `key`, which is the default if the key is new.
    #[inline(always)]
    pub fn update<T>(&self, key: &K, change: impl FnOnce(&mut V) -> T) -> T {
        let hash = key.hash();
        let mut shard = self.shard(hash);
        if shard.entries_added >= shard.buckets.len() * WAYS * 3 / 4 && shard.buckets.len() < self.max_buckets {
            shard.grow(self.max_buckets);
            let (address, count) = &self.places[hash as usize % SHARDS];
            address.store(shard.buckets.as_ptr().addr(), Relaxed);
            count.store(shard.buckets.len(), Relaxed);
        }
        change(shard.entry(key, hash))
    }
}

#[inline(always)]
fn index(hash: u64, buckets: usize) -> usize {
    (((hash >> 32) * buckets as u64) >> 32) as usize
}

impl<K: Key, V: Value> Shard<K, V> {
    #[inline(always)]
    fn entry(&mut self, key: &K, hash: u64) -> &mut V {
        let index = index(hash, self.buckets.len());
        let entries = &mut self.buckets[index].0;
        let way = entries.iter().position(|(stored, _)| stored == key).unwrap_or_else(|| {
            let cheapest = (0..WAYS).min_by_key(|&way| entries[way].1.work()).unwrap_or(0);
            entries[cheapest] = (*key, V::default());
            self.entries_added += 1;
            cheapest
        });
        &mut entries[way].1
    }

    #[cold]
    fn grow(&mut self, max_buckets: usize) {
        let size = (2 * self.buckets.len()).max(FIRST_BUCKETS).min(max_buckets);
        let mut buckets = Vec::with_capacity(size);
        memory::prefer_huge_pages(buckets.spare_capacity_mut());
        buckets.resize(size, Bucket::default());
        let old = std::mem::replace(&mut self.buckets, buckets);
        self.entries_added = 0;
        for (key, value) in old.iter().flat_map(|bucket| &bucket.0).filter(|(_, value)| value.work() > 0) {
            *self.entry(key, key.hash()) = *value;
        }
    }
}
