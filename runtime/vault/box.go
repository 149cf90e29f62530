package vault

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"

	"github.com/itda-go/itda/types/seal"
)

const (
	magic         = "itda-vault"
	formatVersion = 1
	keySize       = 32 // AES-256

	byKeyring    = 'k'
	byPassphrase = 'p'
)

var (
	errDamaged = errors.New("its checksum or header is wrong")
	errNewer   = errors.New("its format is newer than this itda")
)

// A header starts vault.sealed, and is authenticated with its contents.
type header struct {
	Magic   [len(magic)]byte
	Version byte
	KeyedBy byte     // byKeyring or byPassphrase
	Salt    [16]byte // names the key in the keyring, or salts the passphrase
}

// A box is vault.sealed in memory. On disk a SHA-256 of it follows, which tells
// a damaged file from a wrong key.
type box struct {
	header
	ciphertext []byte // nonce, contents and tag
}

// contents are the records in a box, by entry.
type contents map[string][]byte

func parseBox(data []byte) (*box, error) {
	body := data[:max(len(data)-sha256.Size, 0)]
	var b box
	n, err := binary.Decode(body, binary.BigEndian, &b.header)
	switch sum := sha256.Sum256(body); {
	case err != nil || string(b.Magic[:]) != magic || !bytes.Equal(sum[:], data[len(body):]):
		return nil, errDamaged
	case b.Version > formatVersion:
		return nil, errNewer
	case b.KeyedBy != byKeyring && b.KeyedBy != byPassphrase:
		return nil, errDamaged
	}
	b.ciphertext = body[n:]
	return &b, nil
}

// isEmpty reports whether b holds no record, which its size shows without a key.
func (b *box) isEmpty() bool {
	const nonceAndTag = 12 + 16
	return len(b.ciphertext) <= nonceAndTag+len("{}")
}

func (h header) bytes() []byte {
	return slices.Concat(h.Magic[:], []byte{h.Version, h.KeyedBy}, h.Salt[:])
}

func (h header) store() string {
	if h.KeyedBy == byPassphrase {
		return StoreFile
	}
	return StoreKeyring
}

// A sealer is a header with its key.
type sealer struct {
	header
	key seal.Key
}

// seal returns the whole file for c.
func (s *sealer) seal(c contents) []byte {
	plain, _ := json.Marshal(c) // cannot fail
	body := append(s.bytes(), s.key.Seal(plain, s.bytes())...)
	sum := sha256.Sum256(body)
	return append(body, sum[:]...)
}

func (s *sealer) unseal(ciphertext []byte) (contents, error) {
	plain, err := s.key.Open(ciphertext, s.bytes())
	if err != nil {
		return nil, err
	}
	c := contents{}
	return c, json.Unmarshal(plain, &c)
}
