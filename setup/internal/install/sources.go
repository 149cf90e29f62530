package install

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/internal/splice"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// Sources is sources.json: what a definition was drafted from. It holds no secret.
type Sources struct {
	Pages       []string `json:"pages,omitempty"`
	Auth        string   `json:"auth,omitempty"`    // the entry that the pages were read with
	Watched     bool     `json:"watched,omitempty"` // the first page was watched as it loaded
	Description string   `json:"description,omitempty"`
	GraphQL     []string `json:"graphql,omitempty"`
	Recording   string   `json:"recording,omitempty"`
	Template    string   `json:"template,omitempty"`
	BaseURL     string   `json:"base_url,omitempty"`
	Include     string   `json:"include,omitempty"`
	Lang        string   `json:"lang,omitempty"`
	// Explored is the address that the person gave, if the site was explored from Pages on.
	Explored string `json:"explored,omitempty"`
	// Cloud says that Template is to be taken in its edition for Atlassian's Cloud.
	Cloud bool `json:"cloud,omitempty"`
	// FrontSignsIn says that Explored only leads to the sign-in page, and is not opened again.
	FrontSignsIn bool `json:"front_signs_in,omitempty"`
	// OnlyGiven says that the person has not agreed to more than Pages being opened signed in.
	OnlyGiven bool `json:"only_given,omitempty"`
	// FromPages names the actions that rest on recorded pages, of which the stored
	// recording can say nothing.
	FromPages []string `json:"from_pages,omitempty"`
	// Actions names those that an added source gave. All others are the first one's.
	Actions []string `json:"actions,omitempty"`
	// Added has the sources of each extension, without the keys below.
	Added []*Sources `json:"added,omitempty"`

	// Sends has the signature of each operation as it was drafted, by which a fresh
	// draft of it is known whatever its name.
	Sends map[string]string `json:"sends,omitempty"`
	// Drafted has the hash of each operation as it was drafted; one that differs
	// now was edited by hand.
	Drafted   map[string]string `json:"drafted,omitempty"`
	DraftedAt time.Time         `json:"drafted_at,omitzero"`
}

// NewSources returns the sources of a draft with these options.
func NewSources(o draft.Options) *Sources {
	return &Sources{BaseURL: o.BaseURL, Include: o.Include, Lang: o.Lang}
}

// Options returns those that the site called name was drafted with.
func (s *Sources) Options(name string) draft.Options {
	return draft.Options{Name: name, Include: s.Include, Lang: s.Lang, BaseURL: s.BaseURL}
}

// All returns each source that can be drafted again: the first, and the added ones.
func (s *Sources) All() []*Sources {
	if len(s.Pages) == 0 && s.Description == "" && s.Recording == "" && s.Template == "" {
		return s.Added
	}
	return append([]*Sources{s}, s.Added...)
}

// Of returns the source of the action so named.
func (s *Sources) Of(action string) *Sources {
	if i := slices.IndexFunc(s.Added, func(added *Sources) bool { return slices.Contains(added.Actions, action) }); i >= 0 {
		return s.Added[i]
	}
	return s
}

// IsSame reports whether s and other read the same things.
func (s *Sources) IsSame(other *Sources) bool {
	if s.Include != other.Include || s.Recording != other.Recording || !slices.Equal(s.Pages, other.Pages) {
		return false
	}
	return len(s.Pages) > 0 || s.Description == other.Description
}

// IsCompletedBy reports whether other has gone on from the page at which s had to stop.
func (s *Sources) IsCompletedBy(other *Sources) bool {
	return s.OnlyGiven && !other.OnlyGiven && s.Template == "" && s.IsSame(other)
}

// RestsOnPages reports whether the action so named came from the pages of a recording.
func (s *Sources) RestsOnPages(name string) bool {
	return slices.ContainsFunc(s.All(), func(from *Sources) bool { return slices.Contains(from.FromPages, name) })
}

func signatures(s *spec.Spec) map[string]string {
	all := map[string]string{}
	for i := range s.Operations {
		all[s.Operations[i].Name] = draft.Signature(s, &s.Operations[i])
	}
	return all
}

// SourceFiles returns c's sources.json, and its recording if that is to be replaced.
func (c *Candidate) SourceFiles(now time.Time) map[string][]byte {
	files := map[string][]byte{home.SourcesFile: c.Sources.Encode(now)}
	maps.Copy(files, c.Recordings)
	return files
}

// RecognizeDrafted stops taking an action of c for edited if fresh has just that
// text, as when sources.json is older than the definition. It reports whether
// there was one.
func (c *Candidate) RecognizeDrafted(fresh *Candidate) bool {
	found, drafted := false, DraftedHashes(fresh.YAML, fresh.Spec)
	for name, hash := range DraftedHashes(c.YAML, c.Spec) {
		if hash == drafted[name] && hash != c.Sources.Drafted[name] && c.Sources.Drafted != nil {
			c.Sources.Drafted[name], found = hash, true
			delete(c.Sources.Sends, name)
		}
	}
	return found
}

// Encode returns the text of sources.json, for a draft made at now.
func (s *Sources) Encode(now time.Time) []byte {
	s.DraftedAt = now.UTC().Truncate(time.Millisecond)
	data, _ := json.MarshalIndent(s, "", "  ") // strings and a time always marshal
	return append(data, '\n')
}

// LoadSources reads the sources.json of the site called name. A site that was not
// drafted has empty ones.
func LoadSources(h *home.Home, name string) (*Sources, error) {
	if err := h.FinishWrite(name); err != nil {
		return nil, err
	}
	path := filepath.Join(h.Sites.Dir(name), home.SourcesFile)
	data, err := text.ReadFile(path, spec.MaxBytes)
	if signer, _ := h.SignerOf(name); signer != nil {
		return nil, types.Errorf(types.BadRequest, "%s is kept up by its signer, %s", name, signer.Key.Name()).
			Fix("to install their latest definition, %s", signer.Update())
	}
	if types.CodeOf(err) == types.NotFound {
		return &Sources{}, nil
	} else if err != nil {
		return nil, err
	}
	var s Sources
	if err := json.Unmarshal(text.FromFile(data), &s); err != nil {
		return nil, types.Errorf(types.DataInvalid, "%s is damaged: %w", path, err).
			Fix("correct it, or set the site up again with --force")
	}
	s.Added = slices.DeleteFunc(s.Added, func(added *Sources) bool { return added == nil })
	return &s, nil
}

// Shareable returns u without the parts of its query that may be secrets.
func Shareable(u *url.URL) string {
	clean := *address.WithoutSession(u)
	clean.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool {
		key, value, _ := strings.Cut(pair, "=")
		return redact.IsSecret(key, value)
	}), "&")
	return clean.String()
}

// DraftedHashes returns a hash for each operation of s, whose text is yaml. It
// covers the operation's meaning, its comments and its model.
func DraftedHashes(yaml []byte, s *spec.Spec) map[string]string {
	texts, hashes := splice.Operations(yaml), map[string]string{}
	for _, op := range s.Operations {
		alone := spec.Spec{Operations: []spec.Operation{op}}
		if model := s.Model(op.Model); model != nil {
			alone.Models = []spec.Model{*model}
		}
		sum := sha256.Sum256(append(alone.YAML(), texts[op.Name]...))
		hashes[op.Name] = hex.EncodeToString(sum[:])
	}
	return hashes
}
