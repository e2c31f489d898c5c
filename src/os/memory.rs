//! Advice on memory.

/// Asks for `table` to be kept in huge pages, where the system has them. Nearly every look-up in a
/// large table would otherwise miss the TLB as well as the cache.
#[cfg(target_os = "linux")]
pub fn prefer_huge_pages<T>(table: &[T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let range = table.as_ptr_range();
    let start = range.start.map_addr(|address| address.next_multiple_of(HUGE_PAGE));
    if let Some(length) = range.end.addr().checked_sub(start.addr()) {
        // SAFETY: the range lies within `table`, and the advice leaves its content as it is.
        unsafe { libc::madvise(start.cast_mut().cast(), length / HUGE_PAGE * HUGE_PAGE, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub fn prefer_huge_pages<T>(_table: &[T]) {}

/// Starts to bring `address` into the processor's cache. It need not be valid.
#[inline(always)]
pub fn prefetch(address: usize) {
    let pointer = std::ptr::without_provenance::<i8>(address);
    cfg_select! {
        // SAFETY: every x86-64 has the instruction, which reads nothing and never faults.
        target_arch = "x86_64" => unsafe { std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(pointer) },
        _ => { _ = pointer }
    }
}
