package form_test

import (
	"testing"

	"github.com/itda-go/itda/types/form"
)

func TestPurpose(t *testing.T) {
	const (
		password = `<input type=password name=pw>`
		state    = `<select name=state><option value="">All<option>open</select>`
	)
	for want, sources := range map[form.Purpose][]string{
		form.Search: {
			`<form action=/x><input name=q>`,
			`<div role=search><form method=post action=/x><input name=a placeholder="Search people"><button>Submit</button></form><form action=/y><input name=q></form></div>`,
			`<form action=/x><h3>Search and filter</h3><label>Host <input name=a></label><label>Path <input name=b></label><button>Submit</button>`,
			`<form action=/x role=search><input name=a><button>Go</button>`,
			`<search><form action=/x><input name=a></form></search>`,
			`<form action=/x><input name=a><button>Hľadať</button>`,
			`<form><input name=q placeholder="Search by name or email">`,
			`<form>` + state + `<button>Apply</button>`,
			`<form><input name=title><input type=submit id=edit-submit value=Filter>`,
			`<form><input type=date name=date_from><input type=date name=date_to><button>Show</button>`,
			`<form><select name=sort><option>new<option>old</select><select name=per_page><option>10</select>`,
			`<form><input name=where><button name=more>Add a room</button><button>Search</button>`,
			`<form method=post><select name=sfl><option>title</select><input name=stx><button>검색</button>`,
			`<form method=post action="search.php?do=process"><input name=query><input type=image src=go.gif>`,
			`<form method=post id=search-block-form><input name=keys placeholder=Search><input type=submit id=edit-submit value=OK>`,
		},
		form.Change: {
			`<div role=search><form method=post action=/returns><input name=a id=in_search placeholder="Check in"><button>Submit</button></form><form action=/x><input name=q></form></div>`,
			`<form><input type=hidden name=id value=7><button>Delete</button>`,
			`<form><input name=q><button>Löschen</button>`,
			`<form action=/x><h3>Search and replace</h3><label>Old <input name=a></label><label>New <input name=b></label><button>Submit</button>`,
			`<form><input name=q><button name=remove><svg></svg></button>`,
			`<form action=/lists><input name=address placeholder="Your e-mail"><button>Go</button>`,
			`<form action=/lists><input type=email name=q>`,
			`<form><select name=per_page><option>10<option>50</select><button>Apply</button>`,
			`<form class=filters><select name=pageSize><option>All<option>50</select>`,
			`<form><select name=state><option>open<option>closed</select><button>Go</button>`,
			`<form><label>Move to category <select name=to><option>a<option>b</select></label>`,
			`<form><input name=keyword><button>Pievienot</button>`,
			`<form><input name=q><textarea name=note></textarea>`,
			`<form action=/cart><input name=quantity><button>Add to cart</button>`,
			`<form><input name=q><input type=hidden name=action value=delete>`,
			`<form method=post action=/mail/filters><input name=from><input name=folder><button>Apply filter</button>`,
			`<form method=post action=/mail/filters><input name=keyword>` + state + `<button>Filter</button>`,
			`<form method=post action=/search><input name=q><button>Save search</button>`,
			`<form method=post action=/saved-searches><input type=search name=q><button>OK</button>`,
			`<form method=post><input name=find><input name=with><button>Find and replace</button>`,
			`<form method=post><input name=user><button>비밀번호 찾기</button>`,
			`<form method=post><input name=title><button>Send</button>`,
			`<form method=post>Word to mute <input name=keyword>` + state + `<button>Submit</button>`,
			`<form action=/messages/delete><input name=sender><button>Filter out</button>`,
			`<form method=post><input name=q><p><input type=hidden name=action value=delete><i data-value=delete>A</i><i data-value=x>B</i></p><button>Search</button>`,

			`<form method=post><input name=u>` + password + `<input type=password name=again>`,
			`<form method=post><input name=u>` + password + `<button>Sign up</button>`,
			`<form method=post action=/register><input name=u>` + password + `<button>Continue</button>`,
			`<form method=post action=/login/password><input type=password name=old><input type=password name=new><button>Go</button>`,
			`<form method=post><input type=password name=new_password>`,
			`<form method=post>` + password + `<button>Delete my account</button>`,
			`<form method=post><input name=name>` + password + `<textarea name=comment></textarea>`,
			`<form><input type=password><textarea></textarea>`,
			`<form method=post action=/login/forgot><input name=email><button>Send</button>`,
		},
		form.SignIn: {
			`<form method=post><input name=u>` + password,
			`<form method=post>` + password,
			`<form method=post><input name=u><input type=password autocomplete=new-password><button>Log in</button>`,
			`<form method=post><input name=u>` + password + `<button>Register</button><button>Войти</button>`,
			`<form method=post><input name=u>` + password + `<textarea name=g-recaptcha-response></textarea>`,
			`<form method=post action=/login><input type=email name=u><button>Sign in</button>`,
		},
	} {
		for _, source := range sources {
			if got := first(t, source).Purpose(); got != want {
				t.Errorf("%s\nis a %s, want a %s", source, got, want)
			}
		}
	}
}

func TestEachButtonHasItsOwnPurpose(t *testing.T) {
	f := first(t, `<form><input name=q><button>Search</button><button name=bulk value=archive>Archive all</button>`)
	if search, archive := f.PurposeOf(f.Buttons[0]), f.PurposeOf(f.Buttons[1]); search != form.Search || archive != form.Change {
		t.Errorf("Search is a %s, and Archive a %s", search, archive)
	}
}

func TestFindSignIn(t *testing.T) {
	const password = `<input type=password name=pw>`
	for source, want := range map[string]string{
		`<form><input name=q></form><form method=post><input name=u>` + password:                               "u",
		`<form method=post action=/login><input name=company_id><input name=mb_id><input name=otp>` + password: "mb_id",
		`<form method=post><input name=email style="display:none"><input name=who>` + password:                 "who",
		`<form method=post>` + password:   "",
		`<form><input name=u>` + password: "no form", // the password would be in the address
	} {
		got := "no form"
		if f := form.FindSignIn(parse(t, source)); f != nil {
			got = ""
			if user, _ := f.Credentials(); user != nil {
				got = user.Name
			}
		}
		if got != want {
			t.Errorf("%s\ngives %q, want %q", source, got, want)
		}
	}
}
