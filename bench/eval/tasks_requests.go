package main

import "slices"

// requestJobs are worded as a colleague would ask, with reasons and remarks.
func requestJobs() []job {
	return slices.Concat(openFormRequests(), longerFormRequests(), routineRequests())
}

func openFormRequests() []job {
	return jobsOf(
		task{
			name: "ihatemoney-bill", program: ihatemoney("add"), oneForm: true,
			words: "Priya paid 18.40 for Pizza today. Marek was off, so leave him out of the split.",
			want:  []string{"add bill: amount=18.40; date=today; owers=Alice,Priya; payer=Priya; type=EXPENSE; what=Pizza"},
			solution: []string{
				enter("What?", "Pizza"), choose(named("combobox", "Who paid?"), "Priya"), enter(named("textbox", "How much?"), "18.40"),
				choose(named("checkbox", "Marek"), "false"), click("Submit"),
			},
		},
		task{
			name: "ihatemoney-project", program: ihatemoney("edit"), oneForm: true,
			words: "Could you rename the project to Team lunches and change its email to lunch@example.com? It'll ask for our current code, which is kitty42.",
			want:  []string{"set project office: contact_email=lunch@example.com; name=Team lunches"},
			solution: []string{
				enter("Project name", "Team lunches"), enter("Email", "lunch@example.com"),
				enter("Current private code", "kitty42"), click("Save changes"),
			},
		},
		task{
			name: "sylpheed-sender", program: sylpheed, prepare: []string{pick("Configuration > Preferences for current account")}, oneForm: true,
			words:    "Mail from this account should go out under the name Nadia Rahman, with Harbour Freight as the organization.",
			want:     []string{"set account 1: name=Nadia Rahman; organization=Harbour Freight"},
			solution: []string{enter("Full name", "Nadia Rahman"), enter("Organization", "Harbour Freight"), click("OK")},
		},
		task{
			name: "internet-home-zh", program: internetOptions, oneForm: true,
			words:    "主页改成 http://oa.example.com/portal",
			want:     []string{"set key " + browserKey + ": Start Page=http://oa.example.com/portal"},
			solution: []string{enter(`{"type":"textbox"}`, "http://oa.example.com/portal"), click("确定")},
		},
		task{
			name: "filezilla-bookmark-zh", program: filezilla, chinese: true, prepare: []string{pick("书签 > 添加书签")}, oneForm: true,
			words: "书签名字就叫月度报表，本地目录 /srv/reports，远程目录 /upload，同步浏览也勾上。",
			want:  []string{"add bookmark: LocalDir=/srv/reports; Name=月度报表; RemoteDir=1 0 6 upload; SyncBrowsing=1"},
			solution: []string{
				enter(named("textbox", "名字"), "月度报表"), enter("本地目录", "/srv/reports"), enter("远程目录", "/upload"),
				choose("使用同步浏览", "true"), click("确定"),
			},
		},
		task{
			name: "trac-permission-zh", program: trac("admin/general/perm"), chinese: true, oneForm: true,
			words: "麻烦给 zhaolei 授予 MILESTONE_CREATE 权限，他下周开始要自己排计划了。",
			want:  []string{"add permission: action=MILESTONE_CREATE; username=zhaolei"},
			solution: []string{
				enter(`{"type":"textbox","text":"主体","nth":1}`, "zhaolei"), choose(named("combobox", "动作"), "MILESTONE_CREATE"),
				`{"action":"click","target":{"type":"button","text":"增加","nth":1},"expect":{"text":"zhaolei"}}`,
			},
		},
		task{
			name: "django-password", program: djangoAdmin("auth/user/2/password/"), oneForm: true,
			words: "Maria's locked herself out again. Reset her password to Maple-Tree-81 please",
			want:  []string{"set user mgarcia: password=plain$Maple-Tree-81"},
			solution: []string{
				enter(named("textbox", "Password"), "Maple-Tree-81"), enter("Password confirmation", "Maple-Tree-81"), click(named("button", "Change password")),
			},
		},
	)
}

func longerFormRequests() []job {
	return jobsOf(
		task{
			name: "ihatemoney-correct-zh", program: ihatemoney(""), chinese: true,
			words: "桶装水那笔记错了，其实是张伟付的，金额是 42，帮我改过来。",
			want:  []string{"set bill 1: amount=42.00; payer=张伟"},
			solution: []string{
				`{"action":"click","target":{"text":"编辑","near":"桶装水"},"expect":{"text":"编辑帐单"}}`,
				choose("谁付的钱？", "张伟"), enter("多少？", "42"), click("确定"),
			},
		},
		task{
			name: "ihatemoney-person-zh", program: ihatemoney(""), chinese: true,
			words:    "我们组新来了一位同事，叫陈静，把她也加到成员里吧。",
			want:     []string{"add person: activated=1; name=陈静; weight=1"},
			solution: []string{enter(`{"type":"textbox"}`, "陈静"), click(named("button", "添加"))},
		},
		task{
			name: "sylpheed-check-zh", program: sylpheed, chinese: true,
			words: "在通用首选项里设一下，每 5 分钟自动检查新邮件，启动时也检查一次。",
			want:  []string{"set preferences all: autochk_interval=5; autochk_newmail=1; check_on_startup=1"},
			solution: []string{
				pick("配置 > 通用首选项"), choose("自动检查新邮件", "true"), enter("每", "5"), choose("启动时检查新邮件", "true"), click("确定"),
			},
		},
		task{
			name: "sylpheed-contact-zh", program: sylpheed, chinese: true,
			words: "往地址簿的公用地址里加个联系人，显示姓名周敏，邮箱 min.zhou@example.com。加完把地址簿关掉，不然不会存。",
			want:  []string{"add contact: book=公用地址; cn=周敏; email=min.zhou@example.com"},
			solution: []string{
				pick("工具 > 地址簿"), click("公用地址"), click("添加"), enter("显示姓名", "周敏"), click(named("tab", "电子邮件地址")),
				enter(named("textbox", "电子邮件地址"), "min.zhou@example.com"), click("添加"), click("确定"), click("关闭"),
			},
		},
		task{
			name: "sylpheed-template", program: sylpheed,
			words: `I keep typing the same mail. Make me a template named Reminder, with the subject "Invoice overdue" and accounts@example.com in Cc.`,
			want:  []string{"add template: Cc=accounts@example.com; Name=Reminder; Subject=Invoice overdue"},
			solution: []string{
				pick("Configuration > Template"), enter("Template name", "Reminder"), enter(named("textbox", "Subject"), "Invoice overdue"),
				enter("Cc", "accounts@example.com"), click("Register"), click("OK"),
			},
		},
		task{
			name: "internet-proxy-zh", program: internetOptions,
			words: "网管说以后上网都要走代理服务器，地址 proxy.example.com，端口 3128，你帮我设一下。",
			want:  []string{"set key " + internetKey + ": ProxyEnable=dword:00000001; ProxyServer=proxy.example.com:3128"},
			solution: []string{
				pick("连接"), choose("使用代理服务器", "true"), enter(`{"type":"textbox","text":"地址","nth":2}`, "proxy.example.com"),
				enter("端口", "3128"), click("确定"),
			},
		},
		task{
			name: "winecfg-hidden-zh", program: winecfg,
			words:    "驱动器里的隐藏文件要显示出来。",
			want:     []string{"add key: ShowDotFiles=Y"},
			solution: []string{pick("驱动器"), choose("显示隐藏文件", "true"), click("确定")},
		},
		task{
			name: "trac-resolve", program: trac("ticket/2"),
			words: "We're not reprinting the price list after all, so resolve this ticket as wontfix.",
			want:  []string{"set ticket 2: resolution=wontfix; status=closed"},
			solution: []string{
				click(named("link", "Modify Ticket")), click(named("radio", "resolve")),
				click(named("combobox", "as")), spell("wontfix"), pressEnter, click("Submit changes"),
			},
		},
		task{
			name: "trac-time-zone", program: trac("prefs"),
			words: "my time zone should be GMT +8:00",
			want:  []string{"add preference: name=tz; value=GMT +8:00"},
			solution: []string{
				open(named("link", "Localization"), "Localization"), click(named("combobox", "Time zone")), spell("GMT +8"), pressEnter,
				click("Save changes"),
			},
		},
		task{
			name: "keepassxc-security", program: keepassxc,
			words: "IT wants two security settings turned on: lock the database when the window is minimized, and hide entry notes by default.",
			want:  []string{"set settings Security: LockDatabaseMinimize=true; Security_HideNotes=true"},
			solution: []string{
				pick("Tools > Settings"), click("Security"), choose("Lock databases after minimizing the window", "true"),
				choose("Hide entry notes by default", "true"), click("OK"),
			},
		},
		task{
			name: "homebank-properties", program: homebank,
			words:    "In the file's properties, change the title to Leeds branch and post scheduled transactions on their due date. Then save.",
			want:     []string{"set file properties: auto_smode=0; title=Leeds branch"},
			solution: []string{pick("File > Properties"), enter("Title", "Leeds branch"), click("Due Date"), click("OK"), click("Save")},
		},
		task{
			name: "transmission-encryption", program: transmission,
			words: "Set Transmission to require encryption.",
			want:  []string{"set settings all: encryption=2"},
			solution: []string{
				pick("Edit > Preferences"), pick("Privacy"), choose("Encryption mode", "Require encryption"), click(named("button", "Close")),
			},
		},
	)
}

func routineRequests() []job {
	return jobsOf(
		task{
			name: "routine-ihatemoney-bill-zh", program: ihatemoney(""), chinese: true, routines: "ihatemoney-zh",
			words:    "王强今天垫了 56.5 元买水果，记一下，大家平摊。",
			want:     []string{"add bill: amount=56.50; date=today; owers=李娜,王强,张伟; payer=王强; type=EXPENSE; what=水果"},
			solution: []string{"add-bill", "--set", "什么=水果", "--set", "谁付的钱=王强", "--set", "多少=56.5"},
		},
		task{
			name: "routine-ihatemoney-amount", program: ihatemoney(""), routines: "ihatemoney",
			words:    "Just found the receipt for the Birthday cake and it was 39.90, not 36. Can you fix that?",
			want:     []string{"set bill 2: amount=39.90"},
			solution: []string{"correct-amount", "--set", "bill=Birthday cake", "--set", "amount=39.90"},
		},
		task{
			name: "routine-sylpheed-servers", program: sylpheed, routines: "sylpheed",
			words:    "New mail servers from today: outgoing is send.example.net, incoming is mail.example.net.",
			want:     []string{"set account 1: receive_server=mail.example.net; smtp_server=send.example.net"},
			solution: []string{"change-servers", "--set", "server_for_receiving=mail.example.net", "--set", "smtp_server=send.example.net"},
		},
		task{
			name: "routine-internet-script-zh", program: internetOptions, routines: "internet-zh",
			words:    "这台电脑改用自动配置脚本上网，脚本在 http://it.example.com/office.pac",
			want:     []string{"set key " + internetKey + ": AutoConfigURL=http://it.example.com/office.pac"},
			solution: []string{"use-script", "--set", "地址=http://it.example.com/office.pac"},
		},
		task{
			name: "routine-trac-group", program: trac("admin"), routines: "trac-admin",
			words:    "okim joins the helpdesk group on Monday, please add her now.",
			want:     []string{"add permission: action=helpdesk; username=okim"},
			solution: []string{"add-to-group", "--set", "user=okim", "--set", "group=helpdesk"},
		},
		task{
			name: "routine-transmission-idle-zh", program: transmission, chinese: true, routines: "transmission-seeding-zh",
			words:    "闲置 45 分钟就别再做种了。",
			want:     []string{"set settings all: idle-seeding-limit=45; idle-seeding-limit-enabled=true"},
			solution: []string{"stop-when-idle", "--set", "分钟=45"},
		},
	)
}
