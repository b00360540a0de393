//! The always fresh store of crowfly's per-file facts.
