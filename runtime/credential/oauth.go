package credential

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// A token is renewed this long before it runs out, or at half its life if that is
// later, since a request may wait for its turn.
const renewalMargin = time.Minute

// A Grant is the secret of an oauth entry: its tokens, and what renews them.
type Grant struct {
	Client  Client    `json:"client"`
	Access  string    `json:"access_token"`
	Refresh string    `json:"refresh_token,omitempty"`
	Ends    time.Time `json:"ends,omitzero"` // when Access runs out
	RenewAt time.Time `json:"renew_at,omitzero"`
}

// Encode returns g as the value of a secret.
func (g *Grant) Encode() string {
	data, _ := json.Marshal(g) // strings and times always marshal
	return string(data)
}

func isGrant(value string) bool { return strings.HasPrefix(value, `{"client":`) }

// GrantOf reads what [Grant.Encode] wrote, or a bare access token.
func GrantOf(value string) *Grant {
	g := &Grant{}
	if !isGrant(value) || json.Unmarshal([]byte(value), g) != nil {
		g.Access = strings.TrimPrefix(value, "Bearer ")
		g.Ends = token(g.Access).Expires()
	}
	return g
}

// take puts a token that was issued at now in place of g's.
func (g *Grant) take(issued *oauth2.Token, now time.Time) {
	g.Access = issued.AccessToken
	g.Refresh = cmp.Or(issued.RefreshToken, g.Refresh)
	g.Ends, g.RenewAt = time.Time{}, time.Time{}
	life := time.Until(issued.Expiry) // the library goes by the system's clock
	if issued.Expiry.IsZero() {
		return
	}
	g.Ends = now.Add(life).UTC()
	g.RenewAt = g.Ends.Add(-min(renewalMargin, life/2))
}

// A liveGrant is a [Grant] in use.
type liveGrant struct {
	Grant
	id    Identity
	isNew bool // Access was issued during this call
}

// parseGrant reads what Encode wrote, or what a person put in a variable: the
// client flow's secret, or else an access token. A named key is never taken for a
// client's secret, since it was not given for the provider.
func parseGrant(id Identity, value string) *liveGrant {
	if a := id.Auth; takesClientSecret(a) && !isGrant(value) {
		client := NewClient(a)
		client.Secret = value
		return &liveGrant{Grant: Grant{Client: client}, id: id}
	}
	return &liveGrant{Grant: *GrantOf(value), id: id}
}

func takesClientSecret(a *spec.Auth) bool { return a.Flow == spec.FlowClient && a.ValueFrom == "" }

func (g *liveGrant) Hide(r *redact.Redactor) { r.Add(g.Access, g.Refresh, g.Client.Secret) }

func (g *liveGrant) Expires() time.Time {
	if g.canRenew() {
		return time.Time{}
	}
	return g.Ends
}

func (g *liveGrant) Apply(req *net.Request, now time.Time) error {
	if given, named := originOf(g.Client.TokenURL), originOf(g.id.Auth.TokenURL); g.canRenew() && given != named {
		return fmt.Errorf("came from %s, and the definition now gets its tokens from %s", given, named)
	}
	return headerKey{token(g.Access), "Authorization", "Bearer "}.Apply(req, now)
}

func originOf(written string) string {
	u, err := address.Parse(written)
	if err != nil {
		return ""
	}
	return address.Origin(u)
}

func (g *liveGrant) canRenew() bool { return g.Refresh != "" || g.Client.Flow == spec.FlowClient }

func (g *liveGrant) due(effect types.Effect, now time.Time) bool {
	switch {
	case !g.canRenew():
		return false
	case g.Access == "":
		return true
	case g.RenewAt.IsZero(): // a change has no second try, should the token turn out to be dead
		return effect == types.Write && !g.isNew
	}
	return !now.Before(g.RenewAt)
}

func (g *liveGrant) renew(ctx context.Context, via Sender, like *net.Request) error {
	provider := &Provider{Sender: via, Like: *like, Client: g.Client}
	// Once the request has left, its answer may hold the only live refresh token.
	issued, err := provider.renew(context.WithoutCancel(ctx), g.Refresh)
	if e := types.AsError(err); e != nil {
		if e.Code == types.AuthRequired {
			e.Fix("to sign in again, %s", remedy.Login(g.id.Spec.Site.Name, g.id.Account))
		}
		return e
	}
	g.Client = provider.Client
	g.take(issued, via.Clock.Now())
	g.isNew = true
	return nil
}

// refused makes the token due.
func (g *liveGrant) refused(_ *net.Response, now time.Time) bool {
	if !g.canRenew() || g.isNew {
		return false
	}
	g.RenewAt = now.UTC()
	return true
}
