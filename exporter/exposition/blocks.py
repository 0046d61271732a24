"""Text kept as compressed blocks that join into one gzip stream without compressing again."""

import struct
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from zlib_ng import zlib_ng

# Negative for no header. Lines repeat their neighbours, and a small window is quick to set up.
_BARE_DEFLATE = -12
_LEVEL = 2  # level 1 is no faster on metrics, and half as large again
_GZIP_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"
_LAST_DEFLATE_BLOCK = b"\x03\x00"


class Block(NamedTuple):
    deflated: bytes
    checksum: int
    size: int


def compress(text: bytes) -> Block:
    compressor = zlib_ng.compressobj(_LEVEL, wbits=_BARE_DEFLATE)
    # This flush ends on a byte and leaves the stream open, so any block may follow.
    deflated = compressor.compress(text) + compressor.flush(zlib_ng.Z_SYNC_FLUSH)
    return Block(deflated, zlib_ng.crc32(text), len(text))


def as_gzip(blocks: Iterable[Block]) -> list[bytes]:
    """One gzip member, since some clients stop after the first."""
    pieces, checksum, size = [_GZIP_HEADER], 0, 0
    for block in blocks:
        pieces.append(block.deflated)
        checksum = zlib_ng.crc32_combine(checksum, block.checksum, block.size)
        size += block.size
    return [*pieces, _LAST_DEFLATE_BLOCK, struct.pack("<II", checksum, size % 2**32)]


def as_text(blocks: Iterable[Block]) -> Iterator[bytes]:
    """Piece by piece, so that a slow reader never holds the whole text in memory."""
    for block in blocks:
        inflater = zlib_ng.decompressobj(_BARE_DEFLATE)
        pending = block.deflated
        while piece := inflater.decompress(pending, 1 << 16):
            pending = inflater.unconsumed_tail
            yield piece
