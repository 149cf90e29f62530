package ui

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// SignIn asks the person to sign an account in, on an agent's behalf, and waits until they have.
func (s *Server) SignIn(ctx context.Context, site, account string) (*setup.SignedIn, error) {
	var done *setup.SignedIn
	t, err := s.beginSignIn(site, account, true, &done)
	if err != nil {
		return nil, err
	}
	defer t.cancel()
	if s.watchers.claimOpening(s.Manager.Now()) { // another process's page would not have this task
		if err := s.open(s.pageOf(t)); err != nil {
			return nil, err
		}
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-t.ended:
	}
	if problem := t.view().Result.Problem; problem != nil {
		return nil, problem
	}
	return done, nil
}

func (s *Server) login(r *http.Request) (string, error) {
	t, err := s.beginSignIn(r.PathValue("site"), typed(r, "account"), false, new(*setup.SignedIn))
	if err != nil {
		return "", err
	}
	return s.pageOf(t), nil
}

// beginSignIn starts a task that sets done if it succeeds.
func (s *Server) beginSignIn(site, account string, byAgent bool, done **setup.SignedIn) (*task, error) {
	in := setup.SignIn{Site: site, Account: cmp.Or(account, types.DefaultAccount)}
	ways, err := s.Manager.WaysToSignIn(site)
	if err = cmp.Or(err, spec.CheckAccount(in.Account)); err != nil {
		return nil, err
	}
	installed, err := s.Manager.Sites().Load(site)
	if err != nil {
		return nil, err
	}
	return s.begin("Sign in to "+site, site, func(ctx context.Context, t *task) (result, error) {
		if byAgent {
			t.Tell("Your agent asks you to sign in. It never sees what you type here.")
		}
		t.Tell(fmt.Sprintf("This is for the account %s at %s.", in.Account, installed.Spec.Site.BaseURL))
		in.Read = t.secretReader("")
		err := chooseWay(ctx, t, offers(t, &in, ways), byAgent)
		if err == nil {
			*done, err = s.Manager.Login(ctx, in, t)
		}
		if err != nil {
			return result{}, err
		}
		const format = "Signed in. The %s is in %s; agents see only the account's name."
		return result{Message: fmt.Sprintf(format, (*done).Secret, s.Manager.Health().SecretStore())}, nil
	}), nil
}

// An offer is a way to sign in. take asks for what that way needs, and notes it in a sign-in.
type offer struct {
	choice
	take func(context.Context) error
}

func offers(t *task, in *setup.SignIn, ways setup.SignInWays) []offer {
	var all []offer
	add := func(label, detail string, take func(context.Context) error) {
		all = append(all, offer{choice{label, detail}, take})
	}
	for _, name := range ways.Secrets {
		add("With a key", "Paste the "+name+" that the site gave you.", func(context.Context) error {
			in.Secret, in.Read = name, t.secretReader(ways.KeyHelp)
			return nil
		})
	}
	if ways.Password {
		add("With a password", "It goes only to this site.", func(ctx context.Context) (err error) {
			in.Read = t.secretReader(ways.KeyHelp)
			in.User, err = insist(ctx, t, "User name on "+in.Site)
			return err
		})
	}
	if ways.OAuth {
		add("With OAuth", "Agree on the provider's own page.", func(ctx context.Context) (err error) {
			if in.ClientID = ways.ClientID; in.ClientID == "" {
				in.ClientID, err = insist(ctx, t, "The id of the OAuth client that you registered")
			}
			return err
		})
	}
	if ways.Window {
		add("In a browser window", "For single sign-on or a captcha.", func(context.Context) error {
			in.Browser = true
			return nil
		})
	}
	return all
}

// chooseWay takes one of the offers. What an agent began always waits for the
// person's choice, since OAuth may need nothing more of them.
func chooseWay(ctx context.Context, t *task, all []offer, byAgent bool) error {
	switch {
	case len(all) == 0: // the sign-in will say so
		return nil
	case len(all) == 1 && !byAgent:
		return all[0].take(ctx)
	}
	choices := make([]choice, len(all))
	for i, o := range all {
		choices[i] = o.choice
	}
	chosen, err := t.choose(ctx, "How do you want to sign in?", choices)
	if err != nil {
		return err
	}
	return all[chosen].take(ctx)
}

func insist(ctx context.Context, t *task, prompt string) (answer string, err error) {
	for answer == "" && err == nil {
		answer, err = t.Ask(ctx, prompt)
	}
	return answer, err
}

func (s *Server) logout(r *http.Request) (string, error) {
	site := r.PathValue("site")
	_, err := s.Manager.Logout(r.Context(), site, typed(r, "account"))
	return s.at("sites", site), err
}

// A helpWord is a word of itda's own help on keys, in which an address is a link.
type helpWord struct {
	Text   string
	IsLink bool
}

func helpWords(help string) []helpWord {
	var words []helpWord
	for word := range strings.FieldsSeq(help) {
		words = append(words, helpWord{word, strings.HasPrefix(word, "https://") || strings.HasPrefix(word, "http://")})
	}
	return words
}
