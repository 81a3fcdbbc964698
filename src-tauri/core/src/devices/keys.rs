//! Random tokens and pairing codes. They are too long to guess, so a plain hash is enough to store them.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use sha2::{Digest, Sha256};

use crate::{Error, Result};

/// Without I, L, O and U, which are misread.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(Error::internal)?;
    Ok(bytes)
}

pub(super) fn token() -> Result<String> {
    Ok(format!("hdesk_{}", URL_SAFE_NO_PAD.encode(random::<32>()?)))
}

/// Sixty bits that can be typed, such as `7K2M-Q9XD-04TB`.
pub(super) fn code() -> Result<String> {
    let letter = |byte: &u8| char::from(ALPHABET[usize::from(byte % 32)]);
    let groups: Vec<String> =
        random::<12>()?.chunks(4).map(|group| group.iter().map(letter).collect()).collect();
    Ok(groups.join("-"))
}

pub(super) fn hash(key: &str) -> Vec<u8> {
    Sha256::digest(key).to_vec()
}

/// The same however the code was typed, and for its whole link.
pub(super) fn hash_code(typed: &str) -> Vec<u8> {
    let code = typed.rsplit_once('=').map_or(typed, |(_, code)| code).to_ascii_uppercase();
    hash(&code.replace(|c: char| !c.is_ascii_alphanumeric(), "").replace('O', "0").replace(['I', 'L'], "1"))
}
