package seal_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/itda-go/itda/types/seal"
)

func TestOnlyTheSameKeyAndLabelOpen(t *testing.T) {
	key, plain, label := seal.KeyFor("notes", "secret"), []byte("Lighthouse budget"), []byte("row 1")
	sealed := key.Seal(plain, label)
	if opened, err := key.Open(sealed, label); err != nil || !bytes.Equal(opened, plain) {
		t.Fatalf("opened %q, %v", opened, err)
	}
	if bytes.Contains(sealed, plain) || bytes.Equal(sealed, key.Seal(plain, label)) {
		t.Error("the sealed bytes give the text away")
	}
	altered := bytes.Clone(sealed)
	altered[len(altered)/2] ^= 1
	for name, c := range map[string]struct {
		key           seal.Key
		sealed, label []byte
	}{
		"another secret":  {seal.KeyFor("notes", "other"), sealed, label},
		"another purpose": {seal.KeyFor("other", "secret"), sealed, label},
		"another label":   {key, sealed, []byte("row 2")},
		"an altered byte": {key, altered, label},
		"too few bytes":   {key, sealed[:5], label},
	} {
		if _, err := c.key.Open(c.sealed, c.label); !errors.Is(err, seal.ErrBroken) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}
