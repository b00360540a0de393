//! From a path to its text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::Encoding;
use xxhash_rust::xxh3::xxh3_64;

use crate::roots::Roots;
use crate::skip::MAX_FILE_BYTES;
use crate::stubs::Stub;

/// Reads the files of one workspace, and the preludes.
pub(crate) struct Reader {
    pub(crate) roots: Roots,
    pub(crate) encoding: &'static Encoding,
}

/// A file's text, without a byte order mark and with `\n` for every CRLF.
pub(crate) struct Text {
    pub(crate) text: String,
    pub(crate) hash: u64,
    pub(crate) first_undecodable: Option<usize>,
    /// That of its byte order mark, or else the project's.
    pub(crate) encoding: &'static Encoding,
    /// How many lines ended in CRLF.
    pub(crate) carriage_returns: usize,
}

/// The sweep saw a regular file here, but a link or a pipe may have taken its place since.
fn open(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    {
        let flags = rustix::fs::OFlags::NOFOLLOW | rustix::fs::OFlags::NONBLOCK;
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, flags.bits().cast_signed());
    }
    options.read(true).open(path)
}

impl Reader {
    pub(crate) fn root(&self) -> &Path {
        self.roots.root()
    }

    pub(crate) fn read(&self, path: &str) -> io::Result<Text> {
        if let Some(Stub { text, .. }) = Stub::at(path) {
            return Ok(Text {
                text: text.to_owned(),
                hash: xxh3_64(text.as_bytes()),
                first_undecodable: None,
                encoding: encoding_rs::UTF_8,
                carriage_returns: 0,
            });
        }
        Ok(self.decode(&read_bytes(&self.root().join(path))?))
    }

    pub(crate) fn decode(&self, bytes: &[u8]) -> Text {
        decode(self.encoding, bytes)
    }
}

pub(crate) fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let file = open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::ErrorKind::NotFound.into());
    }
    let mut bytes = Vec::with_capacity(metadata.len().min(MAX_FILE_BYTES) as usize + 1);
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn decode(encoding: &'static Encoding, bytes: &[u8]) -> Text {
    let (text, encoding, malformed) = encoding.decode(bytes);
    let (length, has_returns) = (text.len(), memchr::memchr(b'\r', text.as_bytes()).is_some());
    let text = if has_returns { text.replace("\r\n", "\n") } else { text.into_owned() };
    let first_undecodable = malformed.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten();
    Text { carriage_returns: length - text.len(), text, hash: xxh3_64(bytes), first_undecodable, encoding }
}
