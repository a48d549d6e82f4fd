"""Array types that give the element and the number of axes. A field's docstring says what its axes are."""

import numpy as np

Bools1d = np.ndarray[tuple[int], np.dtype[np.bool_]]
Bools2d = np.ndarray[tuple[int, int], np.dtype[np.bool_]]
Bytes1d = np.ndarray[tuple[int], np.dtype[np.uint8]]
Bytes2d = np.ndarray[tuple[int, int], np.dtype[np.uint8]]
Ints1d = np.ndarray[tuple[int], np.dtype[np.int32]]
Ints2d = np.ndarray[tuple[int, int], np.dtype[np.int32]]
Longs1d = np.ndarray[tuple[int], np.dtype[np.int64]]
Unsigned1d = np.ndarray[tuple[int], np.dtype[np.uint32]]
Floats1d = np.ndarray[tuple[int], np.dtype[np.float32]]
Floats2d = np.ndarray[tuple[int, int], np.dtype[np.float32]]
Floats3d = np.ndarray[tuple[int, int, int], np.dtype[np.float32]]
Doubles1d = np.ndarray[tuple[int], np.dtype[np.float64]]
Doubles2d = np.ndarray[tuple[int, int], np.dtype[np.float64]]
Strings1d = np.ndarray[tuple[int], np.dtype[np.str_]]

Chars1d = Unsigned1d
"""Code points."""
Keys1d = np.ndarray[tuple[int], np.dtype[np.uint64]]
"""Hashes of strings; see `text.keys`."""
Quantised2d = np.ndarray[tuple[int, int], np.dtype[np.int8]]
"""Rows of vectors, which a scale turns into floats."""
Fixed2d = np.ndarray[tuple[int, int], np.dtype[np.int16]]
"""Fixed-point numbers."""
Fixed4d = np.ndarray[tuple[int, int, int, int], np.dtype[np.int16]]
