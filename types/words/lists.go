package words

// Delete holds the verbs for deleting.
var Delete = NewList(`delete* del remove destroy erase trash purge
	löschen entfernen supprimer effacer eliminar borrar excluir apagar remover elimina rimuovi verwijder*
	usuń smazat odstranit zmazať șterge radera ta_bort slet slett poista sil törlés
	удалить удаление видалити изтрий διαγραφή hapus xóa xoá حذف מחק מחיקה 삭제 削除 删除 刪除 ลบ`)

// Save holds the verbs for saving.
var Save = NewList(`save publish
	speichern enregistrer sauvegarder guardar salvar gravar salva opslaan bewaar zapisz uložit uložiť salvează
	spara gem lagre tallenna kaydet mentés сохранить зберегти запази αποθήκευση simpan lưu حفظ ذخیره שמור
	저장 保存 儲存 บันทึก`)

// SignIn holds the words for signing in.
var SignIn = NewList(`log_in login* *login log_on logon sign_in signin sign_on signon sign_me_in log_me_in authenticate
	anmelden anmeldung einloggen connexion connecter identifier identification iniciar_sesión inicia_sesión acceder acceso
	entrar ingresar acessar accedi entra inloggen aanmelden zaloguj logowanie přihlásit přihlášení prihlásiť prihlásenie
	autentificare logga_in logg_inn log_ind kirjaudu giriş belépés bejelentkezés prijava
	войти вход авторизация увійти вхід σύνδεση είσοδος masuk đăng_nhập دخول ورود התחבר* כניסה
	로그인 ログイン サインイン 登录 登入 登錄 เข้าสู่ระบบ`)

// SignOut holds the words for signing out.
var SignOut = NewList(`log_out *logout* log_off logoff sign_out signout sign_off abmelden ausloggen déconnexion se_déconnecter
	cerrar_sesión sair esci uitloggen afmelden wyloguj odhlásit logga_ut выйти выход 로그아웃 ログアウト 退出登录 登出 注销`)

// SignUp holds the words for opening an account, or joining a list.
var SignUp = NewList(`sign_up signup* *signup sign_me_up regist* join create_account create_an_account create_my_account
	new_account konto_erstellen inscri* créer crear cadastr* criar iscri* zarejestruj rejestracja zaregistr* înregistr*
	rekisteröidy kayıt üye_ol regisztr* регистр* зарегистр* реєстр* зареєстр* εγγραφή daftar đăng_ký 가입 会員登録 新規登録 注册 註冊 สมัคร`)

// Change holds verbs that ask a site to change something, with those of [Delete],
// [Save] and [SignUp]. It leaves out those that a search's button has too, such
// as "submit", "send" and "apply".
var Change = NewList(`accept activate add approve archive assign ban block book buy cancel change checkout check_out
	clear close comment commit confirm create deactivate disable donate drop edit enable enrol enroll execute follow
	import insert install invite like lock log_off log_out logoff logout mark merge move order_now pay place_order post
	purchase redeem reject rename reopen replace reply report_abuse reserve reset restart restore revoke set share
	sign_out signout stop *subscrib* terminate toggle transfer trigger unfollow unlike unlock unpublish update upload vote
	abmelden abonnieren ändern archivieren bestätigen bestellen erstellen hinzufügen kaufen schließen warenkorb
	abonner acheter ajouter archiver commander confirmer déconnexion désabonner fermer modifier panier publier voter
	actualizar agregar añadir archivar cambiar cerrar comprar confirmar publicar suscrib* votar
	adicionar alterar assinar atualizar acquista aggiorna aggiungi conferma modifica
	abonneer bestel toevoegen wijzig* dodaj kup zamów zmień koupit odebírat přidat změnit adaugă
	köp lägg_till prenumerera køb tilføj tilmeld kjøp lisää tilaa ekle güncelle satın_al feliratkoz* kosárba
	добавить заказать изменить корзину купить обновить отписаться подписаться подтвердить создать додати купити
	수정 등록 추가 변경 로그아웃 전송 결제 승인 취소 구매 구독 신청
	追加 更新 変更 登録 購入 投稿 ログアウト 添加 修改 购买 订阅 发布 退出`, Delete, Save, SignUp)

// Search holds the words for searching.
var Search = NewList(`*search* *srch* find lookup look_up
	*suche* finden *recherch* cherche* trouver busca* busque* búsqueda busqueda pesquis* procur* cerca ricerca trova
	*zoek* *szuk* *hled* *hľad* *hlad* caut* căut* *keres* sök* søg* søk* sok soeg haku hae etsi otsi* meklē* ieško* paieška
	ara arama bul pretra* traži išči iskanje *поиск* найти искать ищем пошук* шукати знайти търс* претра* αναζήτηση
	cari pencarian tìm بحث ابحث جستجو חיפוש חפש खोज* 검색 찾기 조회 検索 探す 搜索 搜尋 查询 查詢 查找 ค้นหา`)

// New holds the words on a link to the form for a new record.
var New = NewList(`new add create write compose insert neu neue neuer neues erstellen hinzufügen anlegen ajouter
	nouveau nouvelle créer nueva nuevo añadir agregar crear nova novo adicionar nuovo nuova aggiungi nieuw nieuwe
	toevoegen nowy nowa dodaj nový přidat ny uusi yeni создать добавить новый новая 新規 追加 作成 新建 添加 新增
	글쓰기 추가 등록`)

// Edit holds the words on a link to the form that edits a record.
var Edit = NewList(`edit change modify update bearbeiten ändern modif modifier éditer editar modificar modifica bewerken
	wijzigen edytuj upravit redigera muokkaa düzenle редактировать изменить 編集 编辑 編輯 修改 편집 수정`)
