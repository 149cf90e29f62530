// Package install puts a definition into the data directory.
//
// A [Candidate] is one that is ready. [Install] shows it to the person and saves
// it; [Adopt] also tries its reads first, and leaves out those that fail.
package install

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime/catalog"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/internal/trial"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// A Candidate is a valid definition that is not installed.
type Candidate struct {
	YAML  []byte
	Spec  *spec.Spec
	Notes []string // what its draft left out, and why
	// PublicOnly keeps its reads off private addresses while they are tried,
	// because a public page supplied them.
	PublicOnly bool
	// Signer, if set, has validly signed it. Trusted says that the person named that key.
	Signer  *home.Signer
	Trusted bool

	// Deletes names the deletes that itda found by itself, which stay only if the person asks.
	Deletes []string

	Sources         *Sources
	Recordings      map[string][]byte // redacted, by the name of their file
	IsFromRecording bool              // so its reads are tried before it is saved
	Pages           []*extract.Answer
	Secrets         map[string]vault.Secret // by name, to be stored with it
	Recorded        bool                    // the secrets were seen in a recording, so keeping them needs a yes
	Locked          bool                    // the site answers nothing without a key
	Stopped         bool                    // the site has refused itda, so nothing more is sent
	SignedIn        trial.Consent           // whether the person lets its reads be tried as them
}

// NewCandidate checks a definition.
func NewCandidate(yaml []byte) (*Candidate, error) {
	s, err := policy.Load(yaml)
	if err != nil {
		return nil, err
	}
	return &Candidate{YAML: yaml, Spec: s}, nil
}

// FromDraft turns a draft into a candidate, and tells the person its notes even if it fails.
func FromDraft(d *draft.Draft, from *Sources, p person.Person) (*Candidate, error) {
	yaml, err := d.Finish()
	if err != nil {
		for _, note := range d.Notes {
			p.Tell(note)
		}
		return nil, err
	}
	return &Candidate{YAML: yaml, Spec: d.Spec, Notes: d.Notes, Deletes: d.Deletes, Sources: from}, nil
}

// Absorb has c's reads tried, and c saved, with what the drafting of other has met and gathered.
func (c *Candidate) Absorb(other *Candidate) {
	c.Pages = append(c.Pages, other.Pages...)
	c.PublicOnly = c.PublicOnly || other.PublicOnly
	c.Stopped = c.Stopped || other.Stopped
	c.SignedIn = max(c.SignedIn, other.SignedIn)
	if other.Secrets != nil {
		c.Secrets = other.Secrets
	}
}

// Install shows the person what c would let an agent do, and installs it.
func Install(ctx context.Context, h *home.Home, c *Candidate, consent person.Consent, p person.Person) error {
	name := c.Spec.Site.Name
	if err := CheckFree(h, name, consent); err != nil {
		return err
	}
	notes := len(c.Notes)
	if err := c.settleDeletes(ctx, consent.Yes, p); err != nil {
		return err
	}
	for _, note := range c.Notes[notes:] {
		p.Tell(note)
	}
	if err := agree(ctx, h, c, consent.Yes, p); err != nil {
		return err
	}
	granted := offerGrants(ctx, h, c.Spec, p)
	defer func() {
		if !h.Sites.Has(name) { // a later site of this name must inherit nothing
			ctx := context.WithoutCancel(ctx)
			_ = h.KB.Forget(ctx, name)
			for _, grant := range granted {
				_ = h.Net.Grants.Revoke(ctx, grant)
			}
		}
	}()
	if c.IsFromRecording {
		if err := c.tryRecorded(ctx, h, consent.Yes, p); err != nil {
			return err
		}
	}
	return save(ctx, h, c, p)
}

// offerGrants asks about each private host that s sends to, and returns the grants that were given.
func offerGrants(ctx context.Context, h *home.Home, s *spec.Spec, p person.Person) []net.Grant {
	var granted []net.Grant
	for _, origin := range Origins(s) {
		u, _ := address.Parse(origin) // the definition was validated
		refusal := h.Net.CheckPrivate(ctx, s.Site.Name, u)
		if refusal == nil {
			continue
		}
		switch err := OfferGrant(ctx, h, s.Site.Name, origin, refusal, p); types.CodeOf(err) {
		case types.OK:
			granted = append(granted, net.GrantFor(s.Site.Name, u))
		case types.LocalTarget:
			person.Tell(p, "%s: %s.", err, types.AsError(err).Remedy)
		}
	}
	return granted
}

// agree shows the person c's review, and returns an error unless it may be installed.
func agree(ctx context.Context, h *home.Home, c *Candidate, yes bool, p person.Person) error {
	signer, err := requireSigner(h, c)
	if err != nil {
		return err
	}
	review(h, c.Spec, p)
	if err := settleTrust(ctx, c, signer, yes, p); err != nil {
		return err
	}
	if signer != nil {
		if more := wantsMore(h, c.Spec); more != nil {
			return confirmUpdate(ctx, c, more, p)
		}
	}
	return person.Proceed(ctx, p, yes, fmt.Sprintf("Install %s?", c.Spec.Site.Name), false)
}

// CheckFree returns site_exists if installing a site called name would replace one unasked.
func CheckFree(h *home.Home, name string, consent person.Consent) error {
	if h.Sites.Has(name) && !consent.Force {
		return types.Errorf(types.SiteExists, "a site called %s is already installed", name).
			Fix("to add to it, %s; or replace it with --force, or give the new one another name", remedy.Extend(name, ""))
	}
	return nil
}

// OfferGrant asks a person at a terminal to let a site reach the private host
// that refusal is about. It returns nil once they have, and otherwise refusal.
func OfferGrant(ctx context.Context, h *home.Home, name, target string, refusal error, p person.Person) error {
	grant, err := net.ParseGrant(name, target)
	if err != nil || types.CodeOf(refusal) != types.LocalTarget {
		return refusal
	}
	agreed, err := person.Agrees(ctx, p, fmt.Sprintf("%s is on a private network. Let %s reach it?", grant.Host, name), false)
	if err != nil {
		return err
	}
	if !agreed {
		return refusal
	}
	return h.Net.Grants.Add(ctx, grant)
}

// save installs c, with its secrets.
func save(ctx context.Context, h *home.Home, c *Candidate, p person.Person) error {
	name := c.Spec.Site.Name
	files := map[string][]byte{catalog.FileName: c.YAML, home.SourcesFile: nil, home.CheckFile: nil}
	for _, file := range h.Recordings(name) {
		files[file] = nil
	}
	maps.Copy(files, c.Recordings)
	files[home.SignerFile] = c.Signer.Encode()
	if c.Sources != nil {
		c.Sources.Drafted, c.Sources.Sends = DraftedHashes(c.YAML, c.Spec), signatures(c.Spec)
		files[home.SourcesFile] = c.Sources.Encode(h.Clock.Now())
	}
	if err := Replace(ctx, h, c.Spec, files, c.Pages); err != nil {
		return err
	}
	c.StoreSecrets(ctx, h, p)
	return nil
}

// StoreSecrets stores the secrets of c, which has just been installed.
func (c *Candidate) StoreSecrets(ctx context.Context, h *home.Home, p person.Person) {
	name := c.Spec.Site.Name
	for key, secret := range c.Secrets {
		if c.Recorded {
			question := fmt.Sprintf("Keep the %s from this recording for %s/%s?", key, name, types.DefaultAccount)
			if keep, _ := person.Agrees(ctx, p, question, false); !keep {
				continue
			}
		}
		if err := h.StoreSecret(ctx, vault.Key{Site: name, Account: types.DefaultAccount, Name: key}, "", secret, p); err != nil {
			person.Tell(p, "The %s was not kept: %s; %s.", key, err, types.AsError(err).Remedy)
		}
	}
}

// Replace writes a site's files, and ends all that rested on the old ones.
func Replace(ctx context.Context, h *home.Home, s *spec.Spec, files map[string][]byte, pages []*extract.Answer) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // from here an interrupt would leave it half done
	name := s.Site.Name
	if previous, err := os.ReadFile(filepath.Join(h.Sites.Dir(name), catalog.FileName)); err == nil {
		files[home.PreviousFile] = previous
	}
	if err := h.Reset(ctx, name, ""); err != nil {
		return err
	}
	if err := h.WriteFiles(name, files); err != nil {
		return err
	}
	// It is installed now, whatever follows. What a full disk keeps from being
	// learned, fsck reports and the next check learns.
	_ = h.KB.Learn(ctx, s)
	for _, page := range pages {
		if shown := page.HTML(); shown != nil {
			_ = h.KB.LearnPage(ctx, s, page.URL(), shown.Root)
		}
	}
	return nil
}

// Rewrite gives c another text.
func (c *Candidate) Rewrite(yaml []byte) error {
	checked, err := NewCandidate(yaml)
	if err == nil {
		c.YAML, c.Spec = checked.YAML, checked.Spec
	}
	return err
}
