package packet_pkg;
  localparam int PACKET_WORDS = 24;  // of payload; a checksum follows
  localparam int STORE_DEPTH = 512;
endpackage
