package signing

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

// A signature is a comment at the end, so a signed definition is still one YAML file.
const signaturePrefix = "# itda-signature: "

// SignDefinition returns a definition with k's signature in place of any other.
func (k *Key) SignDefinition(file []byte) []byte {
	body, _ := splitSignature(file)
	signed := strings.Fields(string(k.Sign(messageFor(body))))
	return fmt.Appendf(body, "%s%s %s\n", signaturePrefix, k.Public, signed[len(signed)-1])
}

// OpenDefinition returns a definition without its signature, and the key that
// signed it, or "" if it is not signed. A signature that does not hold is an error.
func OpenDefinition(file []byte) ([]byte, PublicKey, error) {
	body, line := splitSignature(file)
	if line == "" {
		return file, "", nil
	}
	if parts := strings.Fields(line); len(parts) == 2 {
		signer := PublicKey(parts[0])
		name, _, _ := strings.Cut(parts[0], "+")
		if _, holds := signer.Open(fmt.Appendf(nil, "%s\n— %s %s\n", messageFor(body), name, parts[1])); holds {
			return body, signer, nil
		}
	}
	return nil, "", types.Errorf(types.DataInvalid, "the definition was changed after it was signed").
		Fix("get it again from its signer; if the change is your own, delete the line that starts with %q",
			signaturePrefix)
}

// splitSignature returns what a signature covers, and the signature's line less
// its prefix. How an editor saves the file makes no difference to either.
func splitSignature(file []byte) (body []byte, signature string) {
	lines := bytes.Split(bytes.ReplaceAll(text.FromFile(file), []byte("\r\n"), []byte("\n")), []byte("\n"))
	for len(lines) > 0 {
		last := strings.TrimSpace(string(lines[len(lines)-1]))
		found, isSignature := strings.CutPrefix(last, signaturePrefix)
		if last != "" && (!isSignature || signature != "") {
			break
		}
		if isSignature {
			signature = found
		}
		lines = lines[:len(lines)-1]
	}
	return append(bytes.Join(lines, []byte("\n")), '\n'), signature
}

// messageFor is what is signed. A note cannot hold every character that YAML can.
func messageFor(body []byte) string {
	return fmt.Sprintf("definition for itda\nsha256 %x\n", sha256.Sum256(body))
}
