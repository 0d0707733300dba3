# The routines that need special instructions are added by arch/.
crypto_sources = files(
  'base64.cpp',
  'big_integers.cpp',
  'chacha20.cpp',
  'checksums.cpp',
  'lattices.cpp',
  'md5.cpp',
  'p256.cpp',
  'poly1305.cpp',
  'sha1.cpp',
  'sha2.cpp',
  'sha3.cpp',
)
