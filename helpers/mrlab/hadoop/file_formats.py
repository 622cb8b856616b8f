"""The files that we write for Hadoop: its configuration, and the split points of a sort."""

import struct
from collections.abc import Iterable, Mapping
from xml.sax.saxutils import escape

CLASSES = (b"org.apache.hadoop.io.Text", b"org.apache.hadoop.io.NullWritable")
# Version 6, the classes of key and value, two flags for compression, no metadata, a sync mark.
HEADER = b"SEQ\x06" + b"".join(bytes([len(name)]) + name for name in CLASSES) + bytes(2 + 4 + 16)


def configuration_xml(settings: Mapping[str, object]) -> bytes:
    """Settings in the form of core-site.xml and its like."""

    def text(value: object) -> str:
        return escape(str(value), {"\r": "&#13;"})  # a parser would make it a line feed

    properties = "".join(
        f"  <property><name>{text(name)}</name><value>{text(value)}</value></property>\n"
        for name, value in settings.items()
    )
    return f"<configuration>\n{properties}</configuration>\n".encode()


def sequence_file(keys: Iterable[bytes]) -> bytes:
    """A SequenceFile of these keys, from which TotalOrderPartitioner reads its split points."""
    # A record is its own length, its key's length, and the key. A NullWritable takes no room.
    texts = [_length(len(key)) + key for key in keys]
    return HEADER + b"".join(struct.pack(">ii", len(text), len(text)) + text for text in texts)


def _length(number: int) -> bytes:
    """Hadoop's variable-length integer. Past 127, its first byte says how many bytes follow."""
    if number < 128:
        return bytes([number])
    size = (number.bit_length() + 7) // 8
    return struct.pack("b", -112 - size) + number.to_bytes(size)
