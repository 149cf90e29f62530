package vault

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

// FileName is the encrypted file's name in the data directory.
const FileName = "vault.sealed"

const startOver = "move the file aside and sign in again"

// A sealedFile is vault.sealed as a Keyring. Its writers hold the vault's lock.
// It never writes over a file that it could not open.
type sealedFile struct {
	path       string
	keyring    Keyring
	memory     *memory // of the keyring
	passphrase *passphrase
	forFile    bool // a new file is keyed by the passphrase
}

func (f *sealedFile) Get(ctx context.Context, name string) ([]byte, bool, error) {
	_, c, err := f.open(ctx)
	value, found := c[name]
	return value, found, err
}

func (f *sealedFile) Set(ctx context.Context, name string, value []byte) error {
	s, c, err := f.open(ctx)
	if err != nil {
		return err
	}
	if s == nil {
		return f.create(ctx, contents{name: value})
	}
	c[name] = value
	return f.save(s, c)
}

func (f *sealedFile) Remove(ctx context.Context, name string) error {
	s, c, err := f.open(ctx)
	if _, found := c[name]; !found {
		return err
	}
	delete(c, name)
	// An empty file under a passphrase stays, as the memory of that choice.
	if len(c) > 0 || s.KeyedBy == byPassphrase {
		return f.save(s, c)
	}
	if err := os.Remove(f.path); err != nil {
		return f.unwritable(err)
	}
	_ = f.keyring.Remove(ctx, s.keyName()) // if it stays, it opens nothing
	return nil
}

// load reads the file without opening it. It returns nil if there is none.
func (f *sealedFile) load() (*box, error) {
	data, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, types.Errorf(types.IdentityUnavailable, "cannot read the vault: %w", err).
			Fix("check that the file is yours to read")
	}
	b, err := parseBox(data)
	if errors.Is(err, errNewer) {
		return nil, types.Errorf(types.IdentityUnavailable, "cannot open %s: %w", f.path, err).Fix("upgrade itda")
	} else if err != nil {
		return nil, types.Errorf(types.IdentityUnavailable, "%s is damaged: %w", f.path, err).
			Fix("restore it from a backup, or %s", startOver)
	}
	return b, nil
}

// open decrypts the file. It returns nils if there is none.
func (f *sealedFile) open(ctx context.Context) (*sealer, contents, error) {
	b, err := f.load()
	if b == nil {
		return nil, nil, err
	}
	key, err := f.key(ctx, b.header)
	if err != nil {
		return nil, nil, err
	}
	s := &sealer{b.header, key}
	c, err := s.unseal(b.ciphertext)
	if err != nil {
		f.memory.clear() // the person may yet put the right key back
		return nil, nil, f.wrongKey(b.header)
	}
	return s, c, nil
}

func (f *sealedFile) key(ctx context.Context, h header) (key [keySize]byte, err error) {
	if h.KeyedBy == byPassphrase {
		return f.passphrase.key(h.Salt)
	}
	kept, _, err := f.memory.get(ctx, version{name: h.keyName()})
	if err == nil && len(kept) != keySize {
		err = f.wrongKey(h)
	}
	copy(key[:], kept)
	return key, err
}

func (h header) keyName() string { return path.Join(service, FileName, hex.EncodeToString(h.Salt[:])) }

func (f *sealedFile) wrongKey(h header) error {
	if h.KeyedBy == byPassphrase {
		return types.Errorf(types.IdentityUnavailable, "the passphrase does not open %s", f.path).
			Fix("correct ITDA_VAULT_PASSPHRASE or ITDA_VAULT_PASSPHRASE_FILE; if the passphrase is lost, %s", startOver)
	}
	return types.Errorf(types.IdentityUnavailable, "the system keyring did not give the key to %s", f.path).
		Fix("unlock the keyring that holds it; if the key is lost, or the file came from another computer, %s", startOver)
}

// create makes the file, under a new key.
func (f *sealedFile) create(ctx context.Context, c contents) error {
	h := header{Magic: [len(magic)]byte([]byte(magic)), Version: formatVersion, KeyedBy: byKeyring}
	rand.Read(h.Salt[:])
	if f.forFile {
		h.KeyedBy = byPassphrase
		key, err := f.passphrase.key(h.Salt)
		if err != nil {
			return err
		}
		return f.save(&sealer{h, key}, c)
	}
	var key [keySize]byte
	rand.Read(key[:])
	if err := f.keyring.Set(ctx, h.keyName(), key[:]); err != nil {
		return err
	}
	err := f.save(&sealer{h, key}, c)
	if err != nil {
		_ = f.keyring.Remove(ctx, h.keyName()) // if it stays, it opens nothing
	}
	return err
}

func (f *sealedFile) save(s *sealer, c contents) error {
	if err := atomic.WriteFile(f.path, bytes.NewReader(s.seal(c))); err != nil {
		return f.unwritable(err)
	}
	return nil
}

// isCopyName matches the temporary file of a write, and not what a person moved aside.
var isCopyName = text.Pattern(`^` + regexp.QuoteMeta(FileName) + `\d{5,10}$`)

// removeCopies removes what killed writes left: whole vaults, which the same key opens.
func (f *sealedFile) removeCopies() error {
	dir := filepath.Dir(f.path)
	files, err := os.ReadDir(dir)
	for _, file := range files {
		if file.Name() != FileName && strings.HasPrefix(file.Name(), FileName) && isCopyName().MatchString(file.Name()) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, file.Name())))
		}
	}
	if err != nil {
		return f.unwritable(err)
	}
	return nil
}

func (f *sealedFile) unwritable(err error) error {
	return types.Errorf(types.Internal, "cannot write %s, which is unchanged: %w", f.path, err).
		Fix("check that its folder is yours to write and that the disk has room")
}
