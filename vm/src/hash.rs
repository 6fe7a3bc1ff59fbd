//! Hashing a run by what it means, the same on every machine.

use xxhash_rust::xxh3::Xxh3Default;

/// Takes only fixed-width numbers and texts, so that nothing about the memory layout can slip in.
#[derive(Default)]
pub struct StateHasher(Xxh3Default);

impl StateHasher {
    // It has hundreds of callers, and is a kilobyte of code.
    #[inline(never)]
    pub fn int(&mut self, int: u64) {
        self.0.update(&int.to_le_bytes());
    }

    pub fn count(&mut self, count: usize) {
        self.int(count as u64);
    }

    pub fn bool(&mut self, bool: bool) {
        self.bytes(&[bool.into()]);
    }

    /// All NaNs are one, since their signs and payloads differ between processors.
    pub fn float(&mut self, float: f64) {
        self.int(if float.is_nan() { 0x7ff8 << 48 } else { float.to_bits() });
    }

    pub fn text(&mut self, text: &str) {
        self.count(text.len());
        self.bytes(text.as_bytes());
    }

    #[inline(never)]
    fn bytes(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    pub fn finish(&self) -> u64 {
        self.0.digest()
    }
}
