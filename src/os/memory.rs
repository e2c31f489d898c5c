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
