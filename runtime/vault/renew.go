package vault

import (
	"context"
	"time"

	"github.com/gofrs/flock"
)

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
