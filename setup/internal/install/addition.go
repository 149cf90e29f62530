package install

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// An Addition is one source of an extension: an address or a file.
type Addition struct {
	Address *url.URL
	File    string
}

func (a Addition) String() string {
	if a.Address == nil {
		return a.File
	}
	return Shareable(a.Address)
}

// Additions reads what was typed to extend the site s. An agent may give only
// addresses on that site.
func Additions(s *spec.Spec, sources []string, byAgent bool) ([]Addition, error) {
	if len(sources) == 0 {
		return nil, types.Errorf(types.BadRequest, "nothing was given to add").Fix("%s", remedy.Extend(s.Site.Name, ""))
	}
	var all []Addition
	for _, typed := range sources {
		typed = strings.TrimSpace(typed)
		if !byAgent && namesFile(typed) {
			all = append(all, Addition{File: typed})
			continue
		}
		u, err := addressOn(s, typed)
		if err != nil {
			return nil, err
		}
		if byAgent && !Covers(s, u) {
			return nil, Elsewhere(s, u)
		}
		all = append(all, Addition{Address: u})
	}
	return all, nil
}

// namesFile reports whether typed is a file, or was meant as one.
func namesFile(typed string) bool {
	if strings.Contains(typed, "://") {
		return false
	}
	info, err := os.Stat(typed)
	if err == nil {
		return !info.IsDir()
	}
	extension := strings.ToLower(filepath.Ext(typed))
	isLocal := !strings.Contains(typed, "/") || strings.HasPrefix(typed, ".")
	return extension == ".har" || isLocal && slices.Contains([]string{".json", ".yaml", ".yml"}, extension)
}

// addressOn reads an address, or a path from the root of the site s.
func addressOn(s *spec.Spec, typed string) (*url.URL, error) {
	if strings.HasPrefix(typed, "/") && !strings.HasPrefix(typed, "//") {
		typed = address.Origin(BaseOf(s)) + typed
	}
	return address.Typed(typed)
}

// BaseOf returns the address of the site s.
func BaseOf(s *spec.Spec) *url.URL {
	u, _ := address.Parse(s.Site.BaseURL) // it was checked when s was drafted or loaded
	return u
}

// Elsewhere returns the error for an address that is not on the site s.
func Elsewhere(s *spec.Spec, u *url.URL) error {
	return types.Errorf(types.BadURL, "%s is not a part of %s, which is at %s", u.Host, s.Site.Name, s.Site.BaseURL).
		Fix("give an address there; for a site of its own, %s", remedy.Setup(Shareable(u)))
}

// SignInAt returns the entry with which the installed site s is signed in at u, or
// nil. Of several, it takes one that isPreferred.
func SignInAt(
	ctx context.Context, h *home.Home, s *spec.Spec, u *url.URL, isPreferred func(*spec.Auth) bool,
) (*spec.Auth, error) {
	var others []*spec.Auth
	for i := range s.Auth {
		id := credential.Identity{Spec: s, Auth: &s.Auth[i], Account: types.DefaultAccount}
		scope, err := address.Parse(s.ScopeOf(id.Auth))
		signsAnyRequest := id.Auth.HasSecret() && id.Auth.Kind != spec.AuthBody
		if err != nil || !signsAnyRequest || id.Auth.Reach(scope) != id.Auth.Reach(u) {
			continue
		}
		found, err := h.Credentials.Open(ctx, id, nil, nil)
		switch {
		case err != nil:
			return nil, err
		case found != nil && isPreferred(id.Auth):
			return id.Auth, nil
		case found != nil:
			others = append(others, id.Auth)
		}
	}
	return cmp.Or(others...), nil
}
