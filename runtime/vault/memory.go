package vault

import (
	"context"
	"maps"
	"path"
	"slices"
	"sync"
)

// A memory is what the keyring has given this process, since asking it takes
// longer than the rest of a call.
type memory struct {
	keyring Keyring

	mu     sync.Mutex
	values map[version][]byte
}

// A version names a value that never changes: each login has a name of its own,
// and so has each key of vault.sealed.
type version struct {
	name     string
	renewals int
}

func (m *memory) get(ctx context.Context, v version) (value []byte, found bool, err error) {
	m.mu.Lock()
	value, found = m.values[v]
	m.mu.Unlock()
	if found {
		return value, true, nil
	}
	value, found, err = m.keyring.Get(ctx, v.name)
	if !found {
		return nil, false, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil {
		m.values = map[version][]byte{}
	}
	m.values[v] = value
	return value, true, nil
}

// keepOnly drops the secrets that were replaced or signed out of.
func (m *memory) keepOnly(listed []entry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.DeleteFunc(m.values, func(v version, _ []byte) bool {
		isFileKey := path.Dir(v.name) == path.Join(service, FileName)
		return !slices.ContainsFunc(listed, func(e entry) bool {
			return e.Sealed && isFileKey || v == version{e.ID, e.Renewals}
		})
	})
}

func (m *memory) clear() { m.keepOnly(nil) }
