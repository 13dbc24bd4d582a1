// What the examples' units pass to each other.
package example_pkg;
  typedef struct packed {
    logic        last;  // of its frame
    logic [31:0] value;
  } word_t;
endpackage
