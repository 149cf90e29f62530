package home

import (
	"encoding/json"
	"path/filepath"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/signing"
	"github.com/itda-go/itda/types/text"
)

// SignerFile is beside a definition whose signer the person chose to trust.
const SignerFile = "signer.json"

const maxSignerFile = 64 << 10

// A Signer is who signed a definition, and where it came from.
type Signer struct {
	Key    signing.PublicKey `json:"key"`
	Source string            `json:"source,omitempty"` // a file or an address
}

// Encode returns the text of [SignerFile], or nil for no signer.
func (s *Signer) Encode() []byte {
	if s == nil {
		return nil
	}
	data, _ := json.MarshalIndent(s, "", "  ") // strings always marshal
	return append(data, '\n')
}

// Update returns the step that installs the signer's latest definition.
func (s *Signer) Update() remedy.Step {
	if s.Source == "" {
		return remedy.Run("add").Blank("file").With("--force")
	}
	return remedy.Run("add").With(s.Source, "--force")
}

// SignerOf returns the trusted signer of an installed site, or nil.
func (h *Home) SignerOf(site string) (*Signer, error) {
	path := filepath.Join(h.Sites.Dir(site), SignerFile)
	data, err := text.ReadFile(path, maxSignerFile)
	if types.CodeOf(err) == types.NotFound {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var s Signer
	if err := json.Unmarshal(text.FromFile(data), &s); err != nil || s.Key == "" {
		return nil, types.Errorf(types.DataInvalid, "%s is damaged", path).
			Fix("correct it, or %s and add the site again", remedy.Remove(site))
	}
	return &s, nil
}
