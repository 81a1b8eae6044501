// A transpose whose reads and writes both coalesce. The grader defines TILE as 8.
//
// The source has `height` rows of `width` elements, and the target `width` rows of `height`. Both are
// row-major. Use READ(index) for the source and WRITE(index, value) for the target, so that the grader
// sees who touches what.
//
// A group of TILE x TILE work-items moves one tile; dimension 0 runs along the source's rows. The
// work-item whose first local id is x may touch only column x of a tile, in both matrices, so the tile
// must turn in local memory. Tiles at the edges are not full.

kernel void transpose(MATRICES, uint width, uint height) {
    local int tile[TILE][TILE + 1];
    const uint x = get_local_id(0);
    const uint y = get_local_id(1);
    // Your code goes here.
}
