package setup

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/splice"
	"github.com/itda-go/itda/sites"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/signing"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// An Origin says where a written definition is.
type Origin struct {
	Source  string    // a file, an address, a ready-made site's name, or - for Stdin
	Stdin   io.Reader // may be nil
	BaseURL string    // replaces the definition's
	SHA256  string    // that the file must have
	Signer  string    // the public key that must have signed it
}

// Obtain reads and checks a written definition.
func (m *Manager) Obtain(ctx context.Context, from Origin) (*Candidate, error) {
	info, statErr := os.Stat(from.Source)
	isFile := statErr == nil && !info.IsDir()
	var data []byte
	var err error
	switch name := strings.ToLower(from.Source); {
	case slices.Contains(sites.ReadyMadeNames(), name) && !isFile:
		data, err = m.readyMade(ctx, name, from.BaseURL)
		from.BaseURL = ""
	case slices.Contains(sites.TemplateNames(), name) && !isFile:
		err = types.Errorf(types.BadRequest, "%s is a template, which needs the address of a site that runs it", name).
			Fix("%s", remedy.Setup("").With("--as", name))
	default:
		data, err = m.readSource(ctx, from.Source, "", from.Stdin, spec.MaxBytes)
		if e := types.AsError(err); e != nil && e.Code == types.NotFound && spec.IsID(name) {
			e.Message += text.DidYouMean(name, sites.ReadyMadeNames())
			e.Fix("give a definition's file or address, or one of %s", strings.Join(sites.ReadyMadeNames(), ", "))
		}
	}
	if err != nil {
		return nil, err
	}
	data, signer, err := from.verify(data)
	if err != nil {
		return nil, err
	}
	if from.BaseURL != "" {
		base, err := address.Typed(from.BaseURL)
		if err != nil {
			return nil, err
		}
		if data, err = splice.SetBaseURL(data, strings.TrimRight(base.String(), "/")); err != nil {
			return nil, err
		}
	}
	s, err := policy.LoadNew(data)
	if err != nil {
		return nil, err
	}
	return &Candidate{YAML: data, Spec: s, Signer: signer, Trusted: from.Signer != ""}, nil
}

// verify checks a definition's hash and signature. It returns the definition
// without the signature, which no longer holds once the person edits their copy.
func (from Origin) verify(data []byte) ([]byte, *home.Signer, error) {
	sum := fmt.Sprintf("%x", sha256.Sum256(data))
	if from.SHA256 != "" && !strings.EqualFold(sum, strings.TrimSpace(from.SHA256)) {
		return nil, nil, types.Errorf(types.DataInvalid, "the definition's SHA-256 is %s, not the one you gave", sum).
			Fix("get the file and its hash again from someone you trust")
	}
	data, key, err := signing.OpenDefinition(data)
	if err == nil && from.Signer != "" {
		err = requireKey(from.Signer, key)
	}
	if err != nil || key == "" {
		return data, nil, err
	}
	return data, &home.Signer{Key: key, Source: from.lastingSource()}, nil
}

func requireKey(typed string, signedBy signing.PublicKey) error {
	wanted, err := signing.ParsePublicKey(typed)
	if err != nil || wanted == signedBy {
		return err
	}
	return types.Errorf(types.DataInvalid, "the definition is not signed by %s", wanted.Name()).
		Fix("get the file and the key again from someone you trust")
}

// lastingSource returns Source as it can be given again from anywhere, or "".
func (from Origin) lastingSource() string {
	if u, err := address.Parse(from.Source); err == nil {
		return install.Shareable(u)
	}
	if from.Source == "-" {
		return ""
	}
	path, _ := filepath.Abs(from.Source) // the file has just been read
	return path
}

// readSource returns the bytes at an address, in a file, or for "-" on stdin.
func (m *Manager) readSource(ctx context.Context, source, site string, stdin io.Reader, limit int) ([]byte, error) {
	switch {
	case source == "-" && stdin != nil:
		return text.ReadAll("standard input", stdin, limit)
	case !isAddress(source):
		return text.ReadFile(source, limit)
	}
	u, err := address.Parse(source)
	if err != nil {
		return nil, err
	}
	resp, err := m.home.Fetch(ctx, net.Request{URL: u, Name: site, Direct: true})
	if err != nil {
		return nil, err
	}
	return resp.Body, nil
}

func isAddress(source string) bool { return strings.Contains(source, "://") }

func (m *Manager) readyMade(ctx context.Context, name, baseURL string) ([]byte, error) {
	if name == sites.NPM && m.home.Config.NPMRegistry != nil && baseURL == "" {
		baseURL = m.home.Config.NPMRegistry(ctx)
	}
	return sites.ReadyMade(name, baseURL)
}
