// Package seal encrypts what itda stores, with AES-256-GCM.
//
// Get a [Key] from [KeyFor], or convert 32 bytes that are already a key. Where
// the key is kept is the caller's business.
package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
)

// ErrBroken says that sealed bytes were altered, or have another key or label.
var ErrBroken = errors.New("the sealed data is damaged, or this is not its key")

// A Key seals and opens.
type Key [32]byte

// KeyFor derives the key for one purpose from a secret that is too random to
// guess. It is no way to treat a password.
func KeyFor(purpose, secret string) Key {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(purpose))
	return Key(mac.Sum(nil))
}

// Seal encrypts plain. The label is not stored, and [Key.Open] needs the same
// one, so sealed bytes cannot be moved to a place that they were not meant for.
func (k Key) Seal(plain, label []byte) []byte { return k.aead().Seal(nil, nil, plain, label) }

// Open returns what [Key.Seal] was given, or [ErrBroken].
func (k Key) Open(sealed, label []byte) ([]byte, error) {
	plain, err := k.aead().Open(nil, nil, sealed, label)
	if err != nil {
		return nil, ErrBroken
	}
	return plain, nil
}

func (k Key) aead() cipher.AEAD {
	block, _ := aes.NewCipher(k[:]) // neither can fail with a key of this size
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}
