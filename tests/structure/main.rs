//! Rules about the source that the compiler does not hold.

mod layers;
mod locale_keys;
mod source;
mod surface;
