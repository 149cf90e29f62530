package setup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime/catalog"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
)

// The files beside a definition.
const (
	sourcesFile   = "sources.json"
	recordingFile = "recording.har"
	checkFile     = "check.json"
	previousFile  = catalog.FileName + ".bak"
)

// A Candidate is a valid definition that is not installed.
type Candidate struct {
	YAML  []byte
	Spec  *spec.Spec
	Notes []string // what its draft left out, and why
	// PublicOnly keeps its reads off private addresses while they are tried,
	// because a public page supplied them.
	PublicOnly bool

	sources   *sources
	recording []byte // redacted
	pages     []*extract.Answer
	secrets   map[string]vault.Secret // by name, to be stored with it
	recorded  bool                    // the secrets were seen in a recording, so keeping them needs a yes
	locked    bool                    // the site answers nothing without a key
	stopped   bool                    // the site has refused itda, so nothing more is sent
}

// NewCandidate checks a definition.
func NewCandidate(yaml []byte) (*Candidate, error) {
	s, err := policy.Load(yaml)
	if err != nil {
		return nil, err
	}
	return &Candidate{YAML: yaml, Spec: s}, nil
}

// finish turns a draft into a candidate, and tells the person its notes even if it fails.
func finish(d *draft.Draft, from *sources, p Person) (*Candidate, error) {
	yaml, err := d.Finish()
	if err != nil {
		for _, note := range d.Notes {
			p.Tell(note)
		}
		return nil, err
	}
	return &Candidate{YAML: yaml, Spec: d.Spec, Notes: d.Notes, sources: from}, nil
}

// Consent is what a person has agreed to beforehand.
type Consent struct {
	Force bool // replace a site of the same name
	Yes   bool // do not ask; this never allows a private host or keeps a recorded sign-in
}

// Install shows the person what c would let an agent do, and installs it.
func (m *Manager) Install(ctx context.Context, c *Candidate, consent Consent, p Person) error {
	name := c.Spec.Site.Name
	if err := m.CheckFree(name, consent); err != nil {
		return err
	}
	m.review(c.Spec, p)
	if err := proceed(ctx, p, consent.Yes, fmt.Sprintf("Install %s?", name), false); err != nil {
		return err
	}
	if err := m.save(ctx, c, p); err != nil {
		return err
	}
	for _, origin := range originsOf(c.Spec) {
		u, _ := address.Parse(origin) // the definition was validated
		if err := m.Net.CheckPrivate(ctx, name, u); err != nil {
			if err = m.offerGrant(ctx, name, origin, err, p); types.CodeOf(err) == types.LocalTarget {
				tell(p, "%s: %s.", err, types.AsError(err).Remedy)
			}
		}
	}
	return nil
}

// CheckFree returns site_exists if installing a site called name would replace one unasked.
func (m *Manager) CheckFree(name string, consent Consent) error {
	if m.Sites.Has(name) && !consent.Force {
		return types.Errorf(types.SiteExists, "a site called %s is already installed", name).
			Fix("replace it with --force, or give the new one another name")
	}
	return nil
}

// offerGrant asks a person at a terminal to let a site reach the private host
// that refusal is about. It returns nil once they have, and otherwise refusal.
func (m *Manager) offerGrant(ctx context.Context, name, target string, refusal error, p Person) error {
	grant, err := net.ParseGrant(name, target)
	if err != nil || types.CodeOf(refusal) != types.LocalTarget {
		return refusal
	}
	agreed, err := agrees(ctx, p, fmt.Sprintf("%s is on a private network. Let %s reach it?", grant.Host, name), false, false)
	if err != nil {
		return err
	}
	if !agreed {
		return refusal
	}
	return m.Net.Grants.Add(ctx, grant)
}

// save installs c, with its secrets.
func (m *Manager) save(ctx context.Context, c *Candidate, p Person) error {
	name := c.Spec.Site.Name
	files := map[string][]byte{catalog.FileName: c.YAML, sourcesFile: nil, recordingFile: c.recording, checkFile: nil}
	if c.sources != nil {
		c.sources.Drafted = draftedHashes(c.YAML, c.Spec)
		files[sourcesFile] = c.sources.encode(m.Clock.Now())
	}
	if err := m.replace(ctx, c.Spec, files, c.pages); err != nil {
		return err
	}
	for key, secret := range c.secrets {
		if c.recorded {
			question := fmt.Sprintf("Keep the %s from this recording for %s/%s?", key, name, types.DefaultAccount)
			if keep, _ := agrees(ctx, p, question, false, false); !keep {
				continue
			}
		}
		if err := m.remember(ctx, vault.Key{Site: name, Account: types.DefaultAccount, Name: key}, "", secret, p); err != nil {
			tell(p, "The %s was not kept: %s; %s.", key, err, types.AsError(err).Remedy)
		}
	}
	return nil
}

// replace writes a site's files, and ends all that rested on the old ones.
func (m *Manager) replace(ctx context.Context, s *spec.Spec, files map[string][]byte, pages []*extract.Answer) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // from here an interrupt would leave it half done
	name := s.Site.Name
	if previous, err := os.ReadFile(filepath.Join(m.Sites.Dir(name), catalog.FileName)); err == nil {
		files[previousFile] = previous
	}
	if err := m.reset(ctx, name, ""); err != nil {
		return err
	}
	if err := m.writeFiles(name, files); err != nil {
		return err
	}
	// It is installed now, whatever follows. What a full disk keeps from being
	// learned, fsck reports and the next check learns.
	_ = m.KB.Learn(ctx, s)
	for _, page := range pages {
		if doc, err := page.Document(); err == nil && page.IsHTML() {
			_ = m.KB.LearnPage(ctx, s, page.URL(), doc)
		}
	}
	return nil
}

// writeFiles puts files into a site's folder, and removes those that are nil. All
// are on the disk before any takes effect, so a full disk changes nothing.
func (m *Manager) writeFiles(name string, files map[string][]byte) (err error) {
	defer func() { err = m.DB.Failure(err) }()
	lock := flock.New(m.DB.LockPath("install"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	dir, staged := m.Sites.Dir(name), m.Sites.Dir(".staged")
	if err := errors.Join(os.RemoveAll(staged), os.MkdirAll(staged, 0o700)); err != nil {
		return err
	}
	defer os.RemoveAll(staged)
	for file, data := range files {
		if data != nil {
			if err := atomic.WriteFile(filepath.Join(staged, file), bytes.NewReader(data)); err != nil {
				return err
			}
		}
	}
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return os.Rename(staged, dir)
	}
	for file, data := range files {
		if data == nil {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, file)))
		} else {
			err = errors.Join(err, atomic.ReplaceFile(filepath.Join(staged, file), filepath.Join(dir, file)))
		}
	}
	return err
}
