"""Writes packet captures, by the published layouts of pcap and pcapng."""
import struct


def pcap(packets, order="<", magic=0xA1B2C3D4, snap=65535, link=1):
    return struct.pack(order + "IHHiIII", magic, 2, 4, 0, 0, snap, link) + b"".join(
        struct.pack(order + "IIII", second, 0, len(packet[:snap]), len(packet)) + packet[:snap]
        for second, packet in enumerate(packets))


def pcapng(packets):
    def block(kind, body):
        body += bytes(-len(body) % 4)
        length = struct.pack("<I", len(body) + 12)
        return struct.pack("<I", kind) + length + body + length

    return (block(0x0A0D0D0A, struct.pack("<IHHq", 0x1A2B3C4D, 1, 0, -1))
            + block(1, struct.pack("<HHI", 1, 0, 0))
            + b"".join(block(6, struct.pack("<5I", 0, 0, 0, len(packet), len(packet)) + packet)
                       for packet in packets))
