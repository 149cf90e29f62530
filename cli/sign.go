package cli

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"os"

	"github.com/natefinch/atomic"
	"github.com/urfave/cli/v3"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/signing"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const maxKeyFile = 16 << 10

func (a *app) signingCommands() []*cli.Command {
	return []*cli.Command{{
		Name:        "keygen",
		ArgsUsage:   "<name> <key-file>",
		Action:      takes(a.keygen),
		Usage:       "make a key to sign definitions with, and print its public key",
		Description: examples("itda spec keygen example.org signing.key"),
	}, {
		Name:        "sign",
		ArgsUsage:   "<file> <key-file>",
		Action:      takes(a.sign),
		Usage:       "add your signature to a definition, as a comment at its end",
		Description: examples("itda spec sign spec.yaml signing.key"),
	}}
}

func (a *app) keygen(_ context.Context, _ *cli.Command, args []string) error {
	key, err := signing.NewKey(rand.Reader, args[0])
	if err != nil {
		return err
	}
	file, err := os.OpenFile(args[1], os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600) // an existing key cannot be made again
	if err == nil {
		_, err = file.Write(key.File())
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return types.Errorf(types.BadRequest, "the key was not saved: %w", err).
			Fix("name a new file in a folder of your own")
	}
	a.err.Linef("Saved the key as %s. Keep that file secret, and publish this line:", args[1])
	a.out.Line(string(key.Public))
	return nil
}

func (a *app) sign(_ context.Context, _ *cli.Command, args []string) error {
	definition, err := text.ReadFile(args[0], spec.MaxBytes)
	if err != nil {
		return err
	}
	if _, err := policy.Load(definition); err != nil {
		return err
	}
	keyFile, err := text.ReadFile(args[1], maxKeyFile)
	if err != nil {
		return err
	}
	key, err := signing.ParseKey(keyFile)
	if err != nil {
		return err
	}
	if err := atomic.WriteFile(args[0], bytes.NewReader(key.SignDefinition(definition))); err != nil {
		return types.Errorf(types.BadRequest, "%s was left as it is: %w", args[0], err).
			Fix("sign a copy in a folder of your own")
	}
	a.out.Linef("Signed %s as %s.", args[0], key.Public.Name())
	return nil
}
