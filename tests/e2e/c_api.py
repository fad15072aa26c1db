"""The functions of libflockd.so, through ctypes."""
import ctypes
from ctypes import c_char_p, c_int, c_int64, c_size_t, c_void_p

SIGNATURES = {
    "version": [c_char_p], "error": [c_char_p], "create": [c_void_p, c_char_p, c_int],
    "destroy": [None, c_void_p], "command": [c_char_p, c_void_p, c_char_p],
    "step": [c_int, c_void_p], "news": [c_char_p, c_void_p], "count": [c_int64, c_void_p],
    "read": [c_int64, c_void_p, c_size_t, c_void_p, c_void_p, c_void_p, c_void_p],
}


def load(library):
    api = ctypes.CDLL(str(library))
    for name, (result, *arguments) in SIGNATURES.items():
        function = getattr(api, f"flockd_{name}")
        function.restype, function.argtypes = result, arguments
    return api
