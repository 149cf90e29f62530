// Package signing signs definitions and checkpoints of the audit log, as the
// Ed25519 signed notes of golang.org/x/mod/sumdb/note.
//
// Make a [Key] with [NewKey], and start with [Key.SignDefinition] and
// [OpenDefinition]. Whatever is signed carries its public key, so a valid
// signature shows only who signed: whether to trust them is the caller's question.
package signing

import (
	"io"
	"strings"

	"golang.org/x/mod/sumdb/note"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/text"
)

// A PublicKey names a signer and checks their signatures: <name>+<id>+<key>.
type PublicKey string

// ParsePublicKey checks a public key as a person gave it.
func ParsePublicKey(s string) (PublicKey, error) {
	s = strings.TrimSpace(s)
	if _, err := note.NewVerifier(s); err != nil {
		// It is not repeated, in case it is the private one.
		return "", types.Errorf(types.BadRequest, "that is not a signer's public key").
			Fix("give the whole line that the signer published, which has the form <name>+<id>+<key>")
	}
	return PublicKey(s), nil
}

// Name returns what the signer calls themselves, and the id that tells namesakes apart.
func (p PublicKey) Name() string {
	name, rest, _ := strings.Cut(string(p), "+")
	id, _, _ := strings.Cut(rest, "+")
	return text.Line(name, 80) + " (key " + id + ")"
}

// Open returns the text of a signed note, if p's signature of it holds.
func (p PublicKey) Open(signed []byte) (message string, ok bool) {
	verifier, err := note.NewVerifier(string(p))
	if err != nil {
		return "", false
	}
	opened, err := note.Open(signed, note.VerifierList(verifier))
	if err != nil {
		return "", false
	}
	return opened.Text, true
}

// A Key signs.
type Key struct {
	Public  PublicKey
	private string
	signer  note.Signer
}

// NewKey makes a key for the signer called name, from 32 bytes of random.
func NewKey(random io.Reader, name string) (*Key, error) {
	private, public, err := note.GenerateKey(random, name)
	if err != nil {
		return nil, types.AsError(err)
	}
	signer, err := note.NewSigner(private)
	if err != nil || text.Printable(name) != name {
		return nil, types.Errorf(types.BadRequest, "%q cannot be a signer's name", text.Line(name, 80)).
			Fix("use one with no space and no +, such as your domain or email address")
	}
	return &Key{PublicKey(public), private, signer}, nil
}

// File returns k as the text of a key file: the private key, then the public one.
func (k *Key) File() []byte { return []byte(k.private + "\n" + string(k.Public) + "\n") }

// ParseKey reads a key file.
func ParseKey(file []byte) (*Key, error) {
	invalid := types.Errorf(types.DataInvalid, "that is not a signing key's file").
		Fix("to make one, %s", remedy.Run("spec keygen").Blank("name").Blank("key-file"))
	lines := strings.Fields(string(text.FromFile(file)))
	if len(lines) != 2 {
		return nil, invalid
	}
	signer, err := note.NewSigner(lines[0])
	if err != nil {
		return nil, invalid
	}
	k := &Key{PublicKey(lines[1]), lines[0], signer}
	if _, arePair := k.Public.Open(k.Sign("pair\n")); !arePair {
		return nil, invalid
	}
	return k, nil
}

// Sign returns message as a signed note. The message must be lines of plain text.
func (k *Key) Sign(message string) []byte {
	signed, _ := note.Sign(&note.Note{Text: message}, k.signer) // it fails only on other text
	return signed
}
