package vault

import (
	"os"
	"strings"
	"sync"

	"golang.org/x/crypto/argon2"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

// Argon2id's cost is part of the format. Every signed-in command pays it once.
const (
	argonPasses    = 2
	argonMemoryKiB = 19 << 10
	argonThreads   = 1
)

// A passphrase gives the file store its key.
type passphrase struct {
	file string

	mu      sync.Mutex
	text    string // kept once read, since file may be a pipe
	salt    [16]byte
	derived []byte // from salt
}

func (p *passphrase) read() (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.text == "" && p.file != "" {
		data, err := os.ReadFile(p.file)
		if err != nil {
			return "", types.Errorf(types.IdentityUnavailable, "cannot read the vault's passphrase: %w", err).
				Fix("point ITDA_VAULT_PASSPHRASE_FILE at a file that holds it")
		}
		p.text = strings.TrimSpace(string(text.FromFile(data)))
	}
	if p.text == "" {
		return "", types.Errorf(types.IdentityUnavailable, "secrets are kept in the file store, and its passphrase is unset or empty").
			Fix("set ITDA_VAULT_PASSPHRASE, or point ITDA_VAULT_PASSPHRASE_FILE at a file that holds it")
	}
	return p.text, nil
}

func (p *passphrase) key(salt [16]byte) ([keySize]byte, error) {
	phrase, err := p.read()
	if err != nil {
		return [keySize]byte{}, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.derived == nil || p.salt != salt {
		p.salt, p.derived = salt, argon2.IDKey([]byte(phrase), salt[:], argonPasses, argonMemoryKiB, argonThreads, keySize)
	}
	return [keySize]byte(p.derived), nil
}
