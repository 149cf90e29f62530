// Package keyring is the system's keyring, for a vault: the Secret Service on
// Linux, the Keychain on macOS and the Credential Manager on Windows.
//
// Each call runs in a short-lived copy of the program, because the keyring's own
// API can neither be cancelled nor time out. Give [New] the program's path, and
// start main with:
//
//	if len(os.Args) > 1 && os.Args[1] == keyring.Arg {
//		os.Exit(keyring.Serve(os.Stdin, os.Stdout))
//	}
package keyring

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"

	"github.com/itda-go/itda/runtime/vault/keyring/internal/guard"
)

// Arg is the first argument of a process that must call [Serve].
const Arg = guard.HelperArg

// By now the library has initialised.
func init() { guard.Lift() }

// A request goes to the helper on its standard input, where no other process
// can see a secret.
type request struct {
	Op    operation
	Name  string
	Value []byte
}

type operation int

const (
	get operation = iota + 1
	set
	remove
)

type reply struct {
	Value   []byte
	Found   bool
	Failure string
}

// A System is a vault.Keyring.
type System struct{ executable string }

// New returns the system's keyring, reached by running executable.
func New(executable string) *System { return &System{executable} }

// Get returns the value kept under name, and whether there is one.
func (s *System) Get(ctx context.Context, name string) ([]byte, bool, error) {
	r, err := s.ask(ctx, request{Op: get, Name: name})
	return r.Value, r.Found, err
}

// Set keeps value under name.
func (s *System) Set(ctx context.Context, name string, value []byte) error {
	_, err := s.ask(ctx, request{Op: set, Name: name, Value: value})
	return err
}

// Remove forgets name, if it is there.
func (s *System) Remove(ctx context.Context, name string) error {
	_, err := s.ask(ctx, request{Op: remove, Name: name})
	return err
}

func (s *System) ask(ctx context.Context, req request) (reply, error) {
	input, _ := json.Marshal(req) // cannot fail
	helper := exec.CommandContext(ctx, s.executable, Arg)
	helper.Stdin = bytes.NewReader(input)
	output, err := helper.Output()
	var r reply
	switch {
	case ctx.Err() != nil:
		return r, ctx.Err()
	case helper.ProcessState.ExitCode() == guard.ExitSilent:
		return r, errors.New("it did not answer in time")
	case err != nil:
		return r, fmt.Errorf("its helper process failed: %w", err)
	case json.Unmarshal(output, &r) != nil:
		return reply{}, fmt.Errorf("%s does not call keyring.Serve", s.executable)
	case r.Failure != "":
		return reply{}, errors.New(r.Failure)
	}
	return r, nil
}
