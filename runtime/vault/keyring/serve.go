package keyring

import (
	"encoding/json"
	"errors"
	"io"
	"runtime"
	"time"

	"github.com/99designs/keyring"

	"github.com/itda-go/itda/runtime/vault/keyring/internal/guard"
)

// unlockLimit is how long a person has to answer the system's unlock prompt.
const unlockLimit = time.Minute

// Serve answers one request of a [System], and returns the exit status. Call it
// only in a process whose first argument is [Arg].
func Serve(in io.Reader, out io.Writer) int {
	var req request
	if json.NewDecoder(in).Decode(&req) != nil {
		return 2
	}
	r, err := answer(req)
	if err != nil && !errors.Is(err, keyring.ErrKeyNotFound) {
		r = reply{Failure: err.Error()}
	}
	if json.NewEncoder(out).Encode(r) != nil {
		return 1
	}
	return 0
}

func answer(req request) (reply, error) {
	ring, err := keyring.Open(keyring.Config{
		ServiceName: "itda",
		// Only one: the library falls through a longer list to weaker stores.
		AllowedBackends: []keyring.BackendType{backend()},
		// Any other name would create a collection with a password of its own.
		LibSecretCollectionName:  "login",
		KeychainTrustApplication: true,
	})
	if err != nil {
		return reply{}, errors.New("none is running")
	}
	guard.Deadline.Reset(unlockLimit)
	switch req.Op {
	case get:
		item, err := ring.Get(req.Name)
		return reply{Value: item.Data, Found: err == nil}, err
	case set:
		return reply{}, ring.Set(keyring.Item{Key: req.Name, Label: req.Name, Data: req.Value})
	case remove:
		return reply{}, ring.Remove(req.Name)
	}
	return reply{}, errors.New("its helper is another version of itda")
}

func backend() keyring.BackendType {
	switch runtime.GOOS {
	case "darwin":
		return keyring.KeychainBackend
	case "windows":
		return keyring.WinCredBackend
	}
	return keyring.SecretServiceBackend
}
