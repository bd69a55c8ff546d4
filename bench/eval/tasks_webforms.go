package main

func webFormJobs() []job {
	return jobsOf(
		task{
			name: "django-site", program: djangoAdmin("sites/site/add/"), oneForm: true,
			words:    "Register our new site help.example.org, which should be shown as Help Centre.",
			want:     []string{"add site: domain=help.example.org; name=Help Centre"},
			solution: []string{enter("Domain name", "help.example.org"), enter("Display name", "Help Centre"), click("Save")},
		},
		task{
			name: "django-redirect-zh", program: djangoAdmin("redirects/redirect/add/"), chinese: true, oneForm: true,
			words:    "给 shop.example.com 加一条重定向，把 /old-cart/ 转到 /basket/。",
			want:     []string{"add redirect: new_path=/basket/; old_path=/old-cart/; site=shop.example.com"},
			solution: []string{pick("shop.example.com"), enter("重定向自", "/old-cart/"), enter("重定向到", "/basket/"), click("保存")},
		},
		task{
			name: "django-user-zh", program: djangoAdmin("auth/user/4/change/"), chinese: true, oneForm: true,
			words:    "补全这个用户的资料：姓王，名芳，邮箱是 fang.wang@example.com，然后保存。",
			want:     []string{"set user wangfang: email=fang.wang@example.com; first_name=芳; last_name=王"},
			solution: []string{enter("名字", "芳"), enter("姓氏", "王"), enter("电子邮件地址", "fang.wang@example.com"), click("保存")},
		},
		task{
			name: "django-page", program: djangoAdmin("flatpages/flatpage/add/"), oneForm: true,
			words: `Publish a page titled Opening hours at /hours/ on shop.example.com, with the text "We are open from 9 to 5."`,
			want:  []string{"add page: content=We are open from 9 to 5.; registration_required=0; sites=shop.example.com; title=Opening hours; url=/hours/"},
			solution: []string{
				enter("URL", "/hours/"), enter("Title", "Opening hours"), enter("Content", "We are open from 9 to 5."),
				choose(named("list", "Sites"), "shop.example.com"), click("Save"),
			},
		},
		task{
			name: "django-group-zh", program: djangoAdmin(""), chinese: true,
			words:    "新建一个叫“仓库管理员”的组。",
			want:     []string{"add group: name=仓库管理员"},
			solution: []string{open(`{"text":"增加","near":"组"}`, "增加"), enter("名称", "仓库管理员"), click("保存")},
		},
		task{
			name: "django-deactivate", program: djangoAdmin("auth/user/"),
			words: "Tom Becker has left, so make his account inactive without deleting it.",
			want:  []string{"set user tbecker: is_active=0"},
			solution: []string{
				open(named("link", "tbecker"), "tbecker"), choose(named("checkbox", "Active"), "false"), click("Save"),
			},
		},
		task{
			name: "django-same-target", program: djangoAdmin("redirects/redirect/"),
			words: "On shop.example.com, make /deals/ redirect to the same place as /sale/ does.",
			want:  []string{"add redirect: new_path=/offers/winter-26/; old_path=/deals/; site=shop.example.com"},
			solution: []string{
				open(named("link", "Add redirect"), "Add redirect"), click(named("radio", "shop.example.com")),
				enter("Redirect from", "/deals/"), enter("Redirect to", "/offers/winter-26/"), click("Save"),
			},
		},
		task{
			name: "django-add-user-zh", program: djangoAdmin("auth/user/add/"), chinese: true, oneForm: true,
			words:    "新建用户 zhoujie，初始密码设为 Chun-2027-tian。",
			want:     []string{"add user: is_active=1; is_staff=0; is_superuser=0; password=plain$Chun-2027-tian; username=zhoujie"},
			solution: []string{enter("用户名", "zhoujie"), enter(named("textbox", "密码"), "Chun-2027-tian"), enter("密码确认", "Chun-2027-tian"), click("保存")},
		},
		task{
			name: "roundup-issue", program: roundup("issue?@template=item"), oneForm: true,
			words: `Log "Franking machine is out of ink" as an urgent issue.`,
			want:  []string{"add issue: priority=urgent; status=unread; title=Franking machine is out of ink"},
			solution: []string{
				enter(`{"type":"textbox","near":"Title"}`, "Franking machine is out of ink"),
				choose(`{"type":"combobox","near":"Priority","nth":1}`, "urgent"), click("Submit New Entry"),
			},
		},
		task{
			name: "roundup-user-zh", program: roundup("user?@template=item"), chinese: true, oneForm: true,
			words: "给新同事孙丽开个账号，登录名 sunli，电话 2318，邮箱 li.sun@example.com，密码先不设。",
			want:  []string{"add user: email=li.sun@example.com; name=孙丽; phone=2318; roles=User; username=sunli"},
			solution: []string{
				// The page guesses a login name once the name is left.
				enter("名字", "孙丽"), click(named("textbox", "登录名")), enter("登录名", "sunli"),
				enter("电话", "2318"), enter("邮件地址", "li.sun@example.com"), click("提交"),
			},
		},
		task{
			name: "roundup-resolve", program: roundup(""),
			words: "The door badge reader works again, so mark its issue as resolved.",
			want:  []string{"set issue 2: status=resolved"},
			solution: []string{
				open(named("link", "Door badge reader is offline"), "Issue 2"),
				choose(`{"type":"combobox","near":"Status","nth":2}`, "resolved"), click("Submit Changes"),
			},
		},
		task{
			name: "trac-ticket", program: trac("newticket"), oneForm: true,
			words: `Raise a ticket "Lift is stuck on the second floor" and make it critical.`,
			want:  []string{"add ticket: component=component1; owner=somebody; priority=critical; status=new; summary=Lift is stuck on the second floor; type=defect"},
			solution: []string{
				enter(named("textbox", "Summary"), "Lift is stuck on the second floor"),
				choose(named("combobox", "Priority"), "critical"), click("Create ticket"),
			},
		},
		task{
			name: "trac-milestone", program: trac("milestone?action=new"), oneForm: true,
			words: `Set up a milestone called Office move, described as "Everyone is in the new building". It has no date yet.`,
			want:  []string{"add milestone: description=Everyone is in the new building; name=Office move"},
			solution: []string{
				enter(named("textbox", "Name"), "Office move"),
				enter(named("textbox", "Description: You may use WikiFormatting here."), "Everyone is in the new building"),
				click("Add milestone"),
			},
		},
		task{
			name: "trac-component-zh", program: trac("admin/ticket/components"), chinese: true, oneForm: true,
			words:    "加一个组件“门禁系统”，由 hejun 负责。",
			want:     []string{"add component: name=门禁系统; owner=hejun"},
			solution: []string{enter(named("textbox", "名称"), "门禁系统"), enter(named("textbox", "属主"), "hejun"), click(named("button", "增加"))},
		},
		task{
			name: "trac-profile-zh", program: trac("prefs"), chinese: true, oneForm: true,
			words: "把我的个人信息填一下：我叫吴晓燕，邮箱 xiaoyan.wu@example.com。",
			want:  []string{"add preference: name=email; value=xiaoyan.wu@example.com", "add preference: name=name; value=吴晓燕"},
			solution: []string{
				enter(named("textbox", "完整名称"), "吴晓燕"), enter(named("textbox", "电子邮件地址"), "xiaoyan.wu@example.com"), click("保存变更"),
			},
		},
		task{
			name: "roundup-keyword", program: roundup("keyword?@template=item"), oneForm: true,
			words:    "We need a new keyword, facilities, for tagging issues.",
			want:     []string{"add keyword: name=facilities"},
			solution: []string{enter(`{"type":"textbox","near":"Keyword"}`, "facilities"), click("Submit New Entry")},
		},
		task{
			name: "trac-comment", program: trac("report/1"),
			words: `On the ticket about the projector, leave the comment "A new cable is on order".`,
			want:  []string{"add comment: text=A new cable is on order; ticket=1"},
			solution: []string{
				open(named("link", "Meeting room projector flickers"), "#1"),
				enter(named("textbox", "You may use WikiFormatting here."), "A new cable is on order"), click("Submit changes"),
			},
		},
		task{
			name: "trac-ticket-type-zh", program: trac("admin"), chinese: true,
			words: "任务单类型里再加一种，叫“采购申请”。",
			want:  []string{"add choice: name=采购申请; position=4; type=ticket_type"},
			solution: []string{
				open(named("link", "任务单类型"), "任务单类型"), enter(named("textbox", "名称"), "采购申请"), click(named("button", "增加")),
			},
		},
		task{
			name: "django-delete-redirect", program: djangoAdmin("redirects/redirect/"),
			words: "The sale is over, so delete the redirect from /sale/.",
			want:  []string{"delete redirect 1"},
			solution: []string{
				open(named("link", "/sale/"), "Change redirect"), open(named("link", "Delete"), "Delete"), click("Yes, I’m sure"),
			},
		},
	)
}
