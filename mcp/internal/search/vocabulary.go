package search

import (
	"slices"
	"strings"
	"sync"

	"github.com/itda-go/itda/types/text"
)

var (
	isQuestion   = text.Set(`what which who whose when where why how is are was were does do did has`)
	isDeterminer = text.Set(`a an one the this that my it all`)
	endsClause   = text.Set(`, ; . ? ! and then also`)
	isPolite     = text.Set(`please can could would you now just`)
	isAsking     = text.Set(`give_me show_me tell_me get_me find_me send_me i_need i_want let_me`)
	isNaming     = text.Set(`called named titled name as`)
	isPicking    = text.Set(`first second third last latest newest oldest recent top most best all every my our current`)

	isFiller = text.Set(`a about am an and any are as at be been being by can could did do does for from
		has have he her his how in into is it its each many much of on or please s she some that the their them there these they this
		to want was were what which with would you`)
)

var commonVerbs = []string{"get", "list", "search", "create", "update", "delete"}

// Each line holds words that may stand for one another. Those after a colon
// stand for the ones ahead of it, but not the other way round.
const (
	readingVerbs = `
get list: show view read see display fetch retrieve browse look open check who
list: count summarize summarise
search find query: lookup look filter
download export: raw`

	changingVerbs = `
create add new: make post write submit publish start open file put give register append insert
update edit modify change: rename set correct fix replace close reopen assign move make
delete remove: erase drop destroy discard clear rid cancel
upload attach
send post: reply
save: add put keep
merge
mark
subscribe watch follow`

	nouns = `
issue ticket: bug task problem
repo repository: project
org organization organisation
pull merge: pr mr
user account person people member: someone who
current authenticated whoami me my: i mine
comment note reply
attachment asset file: image photo picture
content file: document
page article post: document
hook webhook
notification: alert inbox
message mail email
label tag category
latest recent newest last
setting config configuration preference
image photo picture: logo icon
similar related recommend suggest: alike
popular top trending: best hot favorite favourite
detail information info profile
rate score: rank`

	koreanWords = `
목록=list 리스트=list 조회=get 보여=show 보기=view 알려=show 읽=read 가져=get 확인=check 검색=search 찾=search
만들=create 생성=create 작성=create 등록=create 추가=add 쓰기=create 올려=upload 올리=upload 업로드=upload
수정=update 변경=update 편집=edit 바꿔=update 바꾸=update 고쳐=update 닫=close 삭제=delete 제거=remove 지워=delete 지우=delete
다운로드=download 내려받=download 보내=send 전송=send 병합=merge 머지=merge 취소=cancel 승인=approve 구독=subscribe
이슈=issue 일감=issue 버그=bug 티켓=ticket 댓글=comment 코멘트=comment 저장소=repository 레포=repository 리포지토리=repository
프로젝트=project 브랜치=branch 커밋=commit 풀리퀘=pull 릴리스=release 릴리즈=release 태그=tag 라벨=label 레이블=label
마일스톤=milestone 리뷰=review 사용자=user 유저=user 회원=member 멤버=member 구성원=member 계정=account 조직=organization
팀=team 그룹=group 파일=file 첨부=attachment 이미지=image 사진=photo 폴더=folder 문서=document 페이지=page 위키=wiki
게시글=post 게시물=post 게시판=board 공지=notice 뉴스=news 기사=article 알림=notification 메시지=message 쪽지=message 메일=mail
일정=event 달력=calendar 주문=order 상품=product 고객=customer 결제=payment 분류=category 카테고리=category 설정=settings
버전=version 상태=status 이력=history 최근=recent 최신=latest 패키지=package 권한=permission`
)

type lexicon struct {
	synonyms map[string][]string
	verbs    map[string]bool // whether each asks for a change; in doubt it does not
	korean   []translation   // the longest first
}

type translation struct{ korean, english string }

var vocabulary = sync.OnceValue(func() lexicon {
	v := lexicon{synonyms: map[string][]string{}, verbs: map[string]bool{}}
	for line := range strings.Lines(readingVerbs + changingVerbs + nouns) {
		meant, _, _ := strings.Cut(line, ":")
		for _, term := range terms(line) {
			v.synonyms[term] = append(v.synonyms[term], terms(meant)...)
		}
	}
	for _, term := range terms(changingVerbs) {
		v.verbs[term] = true
	}
	for _, term := range terms(readingVerbs) {
		v.verbs[term] = false
	}
	for pair := range strings.FieldsSeq(koreanWords) {
		korean, english, _ := strings.Cut(pair, "=")
		v.korean = append(v.korean, translation{korean, english})
	}
	slices.SortStableFunc(v.korean, func(a, b translation) int { return len(b.korean) - len(a.korean) })
	return v
})
