package vault

import (
	"context"
	"crypto/sha256"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// Reread is [Vault.Get] for a caller that has read the secret before. It asks no
// keyring if the secret is in vault.sealed, and nothing was written there since.
func (v *Vault) Reread(ctx context.Context, k Key, known Secret) (Secret, bool, error) {
	if known.sealedAs != "" && known.sealedAs == v.sealed.checksum() {
		return known, true, nil
	}
	return v.Get(ctx, k)
}

// Hold waits until nobody else holds k, and holds it until release is called.
// Take it for a renewal that sends a request: the vault's own lock must not wait
// for a site's turn, since whoever has that turn may be storing a cookie.
func (v *Vault) Hold(ctx context.Context, k Key) (release func(), err error) {
	lock := flock.New(v.db.LockPath("renew-" + v.db.Digest(k.Variable())))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, v.db.Failure(err)
	}
	return func() { _ = lock.Close() }, nil
}

// checksum returns the end of the file, which is new at each write, or "".
func (f *sealedFile) checksum() string {
	data, err := os.ReadFile(f.path)
	if err != nil || len(data) < sha256.Size {
		return ""
	}
	return string(data[len(data)-sha256.Size:])
}
