package main

func desktopFormJobs() []job {
	return jobsOf(
		task{
			name: "osmo-task", program: osmo, prepare: []string{pick("Tasks"), click("New task")}, oneForm: true,
			words: "Put Send the VAT return on my list under Finance, with high priority.",
			want:  []string{"add task: category=Finance; priority=2; summary=Send the VAT return"},
			solution: []string{
				enter("Summary", "Send the VAT return"), choose("Category", "Finance"), choose("Priority", "High"), click("OK"),
			},
		},
		task{
			name: "osmo-contact-zh", program: osmo, chinese: true, prepare: []string{pick("联系人"), click("新建联系人")}, oneForm: true,
			words:    "登记一位供应商：姓陈，名建国，昵称老陈。",
			want:     []string{"add contact: first_name=建国; group=供应商; last_name=陈; nickname=老陈"},
			solution: []string{choose("组", "供应商"), enter("名", "建国"), enter("姓", "陈"), enter("昵称", "老陈"), click("OK")},
		},
		task{
			name: "osmo-task-zh", program: osmo, chinese: true,
			words:    "加一条任务“订购打印纸”，归到采购，优先级设为低。",
			want:     []string{"add task: category=采购; priority=0; summary=订购打印纸"},
			solution: []string{pick("任务"), click("新任务"), enter("摘要", "订购打印纸"), choose("类别", "采购"), choose("优先顺序", "低"), click("OK")},
		},
		task{
			name: "filezilla-host-zh", program: filezilla, chinese: true, prepare: []string{pick("文件 > 站点管理器")}, oneForm: true,
			words:    "这个站点搬到了 files.example.org，端口 2121，用户名改成 caiwu，改好保存，不要连接。",
			want:     []string{"set site Reports: Host=files.example.org; Port=2121; User=caiwu"},
			solution: []string{enter("主机", "files.example.org"), enter("端口", "2121"), enter("用户", "caiwu"), click("确定")},
		},
		task{
			name: "filezilla-passive", program: filezilla,
			words: "In the Site Manager, switch the Reports site to passive transfer mode and have it bypass the proxy; don't connect.",
			want:  []string{"set site Reports: BypassProxy=1; PasvMode=MODE_PASSIVE"},
			solution: []string{
				pick("File > Site Manager"), pick("Advanced"), choose("Bypass proxy", "true"), pick("Transfer Settings"),
				pick("Passive"), click("OK"),
			},
		},
		task{
			name: "homebank-account", program: homebank,
			words: "Record that the Current account is held at Northbank under the number 55-0192, and save the file.",
			want:  []string{"set account 1: bankname=Northbank; number=55-0192"},
			solution: []string{
				pick("Manage > Accounts"), click("Current account"), enter("Institution", "Northbank"),
				enter("Number", "55-0192"), click("Close"), click("Save"),
			},
		},
		task{
			name: "homebank-expense-zh", program: homebank, chinese: true,
			words: "记一笔今天的支出：从 Petty cash 账户付了 45.80，备注写快递费，记完保存文件。",
			want:  []string{"add transaction: account=2; amount=-45.80; date=today; wording=快递费"},
			solution: []string{
				pick("记账 > 添加"), enter("总额", "45.80"), enter(named("textbox", "备注"), "快递费"), enter(named("textbox", "账户"), "Petty cash"),
				click(named("option", "Petty cash")), click("添加"), click("关闭"), click("保存"),
			},
		},
		task{
			name: "homebank-payee", program: homebank,
			words: "Add Corner Stationers to our payees, and save the file.",
			want:  []string{"add pay: name=Corner Stationers"},
			solution: []string{
				pick("Manage > Payees"), click("Add"), enter(`{"type":"textbox","nth":2}`, "Corner Stationers"),
				pressEnter, click("Close"), click("Save"),
			},
		},
		task{
			name: "keepassxc-group", program: keepassxc, prepare: []string{pick("Groups > New Group")}, oneForm: true,
			words:    `Call the new group Suppliers, and note on it "Renew every March".`,
			want:     []string{"add group: Name=Suppliers; Notes=Renew every March"},
			solution: []string{enter("Name field", "Suppliers"), enter("Notes field", "Renew every March"), click("OK")},
		},
		task{
			name: "keepassxc-entry", program: keepassxc, prepare: []string{pick("Entries > New Entry")}, oneForm: true,
			words: "Store our Payroll portal login: we sign in as hr.admin at https://pay.example.com, and leave the password empty for now.",
			want:  []string{"add entry: Title=Payroll portal; URL=https://pay.example.com; UserName=hr.admin"},
			solution: []string{
				enter("Title field", "Payroll portal"), enter("Username field", "hr.admin"),
				enter("Url field", "https://pay.example.com"), click("OK"),
			},
		},
		task{
			name: "winecfg-owner-zh", program: winecfg, prepare: []string{pick("关于")}, oneForm: true,
			words:    "把注册信息填上：使用人是赵敏，单位是远航物流。",
			want:     []string{`set key HKEY_LOCAL_MACHINE\Software\Microsoft\Windows NT\CurrentVersion: RegisteredOrganization=远航物流; RegisteredOwner=赵敏`},
			solution: []string{enter("姓名", "赵敏"), enter("组织", "远航物流"), click("确定")},
		},
		task{
			name: "winecfg-desktop-zh", program: winecfg,
			words: "把虚拟桌面打开，大小设成 1280×720。",
			want:  []string{"add key: Default=1280x720", "add key: Desktop=Default"},
			solution: []string{
				pick("显示"), choose(named("checkbox", "虚拟桌面"), "true"),
				enter("桌面大小", "1280"), enter(named("textbox", "X"), "720"), click("确定"),
			},
		},
		task{
			name: "regedit-value-zh", program: regedit,
			words: "把 Ledger 的 Server 改成 db2.example.com。",
			want:  []string{"set key " + ledgerKey + ": Server=db2.example.com"},
			solution: []string{
				`{"action":"click","target":{"text":"Server"},"count":2}`, enter("值数据", "db2.example.com"), click("确定"),
			},
		},
		task{
			name: "remmina-connection", program: remmina("--new"), oneForm: true,
			words:    "Save a connection called Warehouse PC for wh01.example.com, where we log in as stock. Don't connect yet.",
			want:     []string{"add connection: name=Warehouse PC; protocol=RDP; server=wh01.example.com; username=stock"},
			solution: []string{enter("Name", "Warehouse PC"), enter("Server", "wh01.example.com"), enter("Username", "stock"), click("Save")},
		},
		task{
			name: "remmina-domain-zh", program: remmina("--new"), chinese: true, oneForm: true,
			words: "存一个叫“财务主机”的连接：服务器 fin.example.com，用户名 kuaiji，域是 OFFICE，先不用连。",
			want:  []string{"add connection: domain=OFFICE; name=财务主机; protocol=RDP; server=fin.example.com; username=kuaiji"},
			solution: []string{
				enter("名称", "财务主机"), enter("服务器", "fin.example.com"), enter("用户名", "kuaiji"), enter("域", "OFFICE"), click("保存"),
			},
		},
		task{
			name: "remmina-clipboard", program: remmina(),
			words: "Add a connection named Reception to desk3.example.com, with clipboard sync turned off, and save it without connecting.",
			want:  []string{"add connection: disableclipboard=1; name=Reception; protocol=RDP; server=desk3.example.com"},
			solution: []string{
				click("New"), enter("Name", "Reception"), enter("Server", "desk3.example.com"),
				pick("Advanced"), `{"action":"scroll","target":{"text":"Audio output mode"},"direction":"down","amount":30}`,
				choose("Turn off clipboard sync", "true"), click("Save"),
			},
		},
		task{
			name: "transmission-queue-zh", program: transmission, chinese: true, prepare: []string{pick("编辑 > 首选项"), pick("下载")}, oneForm: true,
			words:    "同时下载的任务最多 3 个，另外添加种子后不要自动开始。",
			want:     []string{"set settings all: download-queue-size=3; start-added-torrents=false"},
			solution: []string{enter("最大活跃下载数", "3"), choose("添加种子后开始", "false"), click(named("button", "关闭"))},
		},
		task{
			name: "keepassxc-database", program: keepassxc, prepare: []string{pick("Database > Database Settings")}, oneForm: true,
			words:    "Name this database Front office, and have new entries start with the username reception.",
			want:     []string{"set database settings: DefaultUserName=reception; Name=Front office"},
			solution: []string{enter("Database name field", "Front office"), enter("Default username field", "reception"), click("OK")},
		},
		task{
			name: "transmission-port", program: transmission,
			words: "Have Transmission listen on port 52000, and stop it using the router's port forwarding.",
			want:  []string{"set settings all: peer-port=52000; port-forwarding-enabled=false"},
			solution: []string{
				pick("Edit > Preferences"), pick("Network"), enter("Port used for incoming connections", "52000"),
				choose("Use UPnP or NAT-PMP port forwarding from my router", "false"), click(named("button", "Close")),
			},
		},
		task{
			name: "homebank-category-zh", program: homebank, chinese: true,
			words: "新增一个支出类别“差旅费”，然后保存文件。",
			want:  []string{"add cat: name=差旅费"},
			solution: []string{
				pick("管理 > 类别"), click("添加"), enter(`{"type":"textbox","nth":2}`, "差旅费"),
				pressEnter, click("关闭"), click("保存"),
			},
		},
		task{
			name: "winecfg-library-zh", program: winecfg,
			words:    "给 riched20 加一条函数库顶替，顺序用默认的就行。",
			want:     []string{"add key: riched20=native,builtin"},
			solution: []string{pick("函数库"), enter("新增函数库顶替", "riched20"), click("添加"), click("确定")},
		},
	)
}
