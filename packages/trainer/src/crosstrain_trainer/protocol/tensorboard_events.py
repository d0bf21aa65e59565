"""Scalars in TensorBoard's file format, so that a GPU node needs neither tensorboard nor protobuf.

A file is a series of TFRecords, each holding one `tensorflow.Event` message.
"""

import struct

_CASTAGNOLI = 0x82F63B78


def _table_entry(byte: int) -> int:
    for _ in range(8):
        byte = (byte >> 1) ^ (_CASTAGNOLI if byte & 1 else 0)
    return byte


_CRC_TABLE = [_table_entry(byte) for byte in range(256)]


def _masked_crc(data: bytes) -> bytes:
    crc = 0xFFFFFFFF
    for byte in data:
        crc = _CRC_TABLE[(crc ^ byte) & 0xFF] ^ (crc >> 8)
    crc ^= 0xFFFFFFFF
    return struct.pack("<I", (((crc >> 15) | (crc << 17)) + 0xA282EAD8) & 0xFFFFFFFF)


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _varint(value >> 7)


def _nested(field: int, content: bytes) -> bytes:
    return bytes([field << 3 | 2]) + _varint(len(content)) + content


def _event(wall_time: float, step: int, body: bytes) -> bytes:
    event = b"\x09" + struct.pack("<d", wall_time) + b"\x10" + _varint(step) + body
    length = struct.pack("<Q", len(event))
    return length + _masked_crc(length) + event + _masked_crc(event)


def file_header(wall_time: float) -> bytes:
    return _event(wall_time, 0, _nested(3, b"brain.Event:2"))


def scalars_record(wall_time: float, step: int, scalars: dict[str, float]) -> bytes:
    values = (_nested(1, tag.encode()) + b"\x15" + struct.pack("<f", value) for tag, value in scalars.items())
    return _event(wall_time, step, _nested(5, b"".join(_nested(1, value) for value in values)))
