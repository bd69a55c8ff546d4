// The stock controls of Lazarus, or with the option common those of Windows. ../../fixtures/gallery.md describes it.
program gallery;

{$mode objfpc}{$H+}

uses Windows, CommCtrl, Interfaces, Classes, SysUtils, Math, Controls, Forms, StdCtrls, ComCtrls, Grids, Menus, Spin,
  MaskEdit, EditBtn, ExtCtrls, fixture;

const
  Nodes: array[0..8] of string = ('Sales', 'Sales > Tables', 'Sales > Tables > JOBS', 'HR', 'HR > Views', 'HR > Views > JOBS',
    'HR > Tables', 'HR > Tables > STAFF', 'HR > Tables > JOBS');
  Parents: array[0..8] of Integer = (-1, 0, 1, -1, 3, 4, 3, 6, 6);
  Columns: array[0..2] of string = ('Order', 'Amount', 'Paid');
  RefreshCommand = 700;

type
  // THost holds one window that Lazarus has no class for.
  THost = class(TPanel)
  public
    Inner: HWND;
    Kind: string;
  end;

  TMain = class(TFixture)
  private
    Status: TStaticText;
    Items: array[0..8] of HTREEITEM;
    procedure AddField(Field: TControl; const Title: string; X, Y, AHeight: Integer);
    function Host(const Kind, Title: string; Style: DWORD; X, Y, AHeight: Integer): HWND;
    procedure AddShared;
    procedure AddLazarus;
    procedure AddCommon(Data: PtrInt);
    procedure AddListView;
    procedure Use(const Event: string);
    procedure Clicked(Sender: TObject);
    function HostedValue(Holder: THost): string;
  protected
    function ValueOf(Control: TControl): string; override;
  public
    constructor Create(AOwner: TComponent); override;
  end;

var
  Main: TMain;
  PanelProcedure: Windows.WNDPROC;

function LastName(const Path: string): string;
begin
  Result := Copy(Path, Path.LastIndexOf(' ') + 2, MaxInt);
end;

function OrderAt(Row: Integer): Integer;
begin
  Result := IfThen(Row <= 31, Row, Max(Row - 3, 31));
end;

constructor TMain.Create(AOwner: TComponent);
begin
  inherited Create(AOwner);
  Font.Name := 'Microsoft YaHei';
  Font.Height := -Px(14);
  Open('Gallery', 860, 600);
  Menu := TMainMenu.Create(Self);
  AddItem(AddItem(AddItem(Menu.Items, 'File', nil), 'Export', nil), 'CSV', @Clicked);
  Status := TStaticText.Create(Self);
  Put(Status, Self, 'Ready', 10, 550, 300, 22);
  AddShared;
  if HasFlag('common') then Application.QueueAsyncCall(@AddCommon, 0) else AddLazarus;
end;

procedure TMain.AddField(Field: TControl; const Title: string; X, Y, AHeight: Integer);
begin
  NewLabel(Self, Title, X, Y + 3);
  Field.Parent := Self;
  Field.SetBounds(Px(X + 80), Px(Y), Px(310), Px(AHeight));
  Track(Title, Field);
end;

procedure TMain.AddShared;
var
  Country, City: TComboBox;
  Urgent: TCheckBox;
  Retail, Wholesale: TRadioButton;
  Fruit: TListBox;
  Tabs: TPageControl;
  I: Integer;
begin
  AddField(TEdit.Create(Self), 'Name', 10, 44, 26);
  AddField(TSpinEdit.Create(Self), 'Quantity', 10, 78, 26);
  Country := TComboBox.Create(Self);
  Country.Style := csDropDownList;
  Country.Items.CommaText := 'China,France,Germany';
  Country.ItemIndex := 0;
  AddField(Country, 'Country', 10, 280, 26);
  City := TComboBox.Create(Self);
  City.Items.CommaText := 'Oslo,Bern';
  City.ItemIndex := 0;
  AddField(City, 'City', 10, 314, 26);
  Urgent := TCheckBox.Create(Self);
  Put(Urgent, Self, 'Urgent', 90, 350, 100, 22);
  Track('Urgent', Urgent);
  Retail := TRadioButton.Create(Self);
  Put(Retail, Self, 'Retail', 90, 380, 100, 22);
  Retail.Checked := True;
  Wholesale := TRadioButton.Create(Self);
  Put(Wholesale, Self, 'Wholesale', 200, 380, 100, 22);
  Track('Plan', Wholesale);
  Tabs := TPageControl.Create(Self);
  Put(Tabs, Self, '', 90, 420, 310, 100);
  Tabs.AddTabSheet.Caption := 'General';
  Tabs.AddTabSheet.Caption := 'Advanced';
  Track('Tab', Tabs);
  Fruit := TListBox.Create(Self);
  for I := 1 to 40 do Fruit.Items.Add('Fruit ' + IntToStr(I));
  AddField(Fruit, 'Fruit', 440, 44, 120);
end;

procedure TMain.AddLazarus;
var
  Tools: TToolBar;
  Tool: TToolButton;
  Day: TDateEdit;
  Phone: TMaskEdit;
  Notes: TMemo;
  Tree: TTreeView;
  Made: array[0..8] of TTreeNode;
  Grid: TStringGrid;
  I: Integer;
begin
  Tools := TToolBar.Create(Self);
  Put(Tools, Self, '', 0, 0, 860, 32);
  Tools.ShowCaptions := True;
  Tool := TToolButton.Create(Self);
  Put(Tool, Tools, 'Refresh', 0, 0, 70, 28);
  Tool.OnClick := @Clicked;
  Day := TDateEdit.Create(Self);
  Day.DateOrder := doYMd;
  Day.Date := EncodeDate(2020, 2, 6);
  AddField(Day, 'Day', 10, 112, 26);
  Phone := TMaskEdit.Create(Self);
  Phone.EditMask := '000-0000;1;_';
  Phone.ValidationErrorMode := mvemEvent;
  AddField(Phone, 'Phone', 10, 146, 26);
  Notes := TMemo.Create(Self);
  Notes.Text := 'Old text';
  AddField(Notes, 'Notes', 10, 180, 90);
  Tree := TTreeView.Create(Self);
  for I := 0 to High(Nodes) do
    if Parents[I] < 0 then Made[I] := Tree.Items.Add(nil, Nodes[I]) else Made[I] := Tree.Items.AddChild(Made[Parents[I]], LastName(Nodes[I]));
  Tree.ReadOnly := True;
  AddField(Tree, 'Objects', 440, 174, 170);
  Grid := TStringGrid.Create(Self);
  Grid.FixedCols := 0;
  Grid.Options := Grid.Options + [goEditing];
  for I := 0 to 2 do Grid.Columns.Add.Title.Caption := Columns[I];
  Grid.DefaultColWidth := Px(90);
  Grid.Columns[2].ButtonStyle := cbsCheckboxColumn;
  Grid.Columns[2].ValueChecked := 'true';
  Grid.Columns[2].ValueUnchecked := 'false';
  Grid.RowCount := 84;
  for I := 1 to 83 do
    Grid.Rows[I].CommaText := Format('K%d,%0:d0,%s', [OrderAt(I), BoolToStr(OrderAt(I) mod 5 = 0, 'true', 'false')]);
  AddField(Grid, 'Orders', 440, 354, 190);
end;

function HostProcedure(Window: HWND; Message: UINT; W: WPARAM; L: LPARAM): LRESULT; stdcall;
begin
  if (Message = WM_COMMAND) and (W = RefreshCommand) then Main.Use('Refresh');
  if (Message = WM_COMMAND) or (Message = WM_NOTIFY) then Exit(0);
  Result := Windows.CallWindowProcW(PanelProcedure, Window, Message, W, L);
end;

function TMain.Host(const Kind, Title: string; Style: DWORD; X, Y, AHeight: Integer): HWND;
var
  Holder: THost;
begin
  Holder := THost.Create(Self);
  Holder.Kind := Kind;
  AddField(Holder, Title, X, Y, AHeight);
  PanelProcedure := Windows.WNDPROC(SetWindowLongPtrW(Holder.Handle, GWL_WNDPROC, PtrInt(@HostProcedure)));
  Result := CreateWindowExW(0, PWideChar(WideString(Kind)), nil, WS_CHILD or WS_VISIBLE or WS_BORDER or WS_TABSTOP or Style, 0, 0,
    Holder.Width, Holder.Height, Holder.Handle, 0, HInstance, nil);
  SendMessage(Result, WM_SETFONT, Font.Reference.Handle, 0);
  Holder.Inner := Result;
end;

procedure TMain.AddCommon(Data: PtrInt);
var
  Window: HWND;
  Wanted: TInitCommonControlsEx = (dwSize: SizeOf(TInitCommonControlsEx); dwICC: ICC_DATE_CLASSES or ICC_WIN95_CLASSES);
  Tool: TTBButton;
  Tip: TToolInfoA;
  Item: TTVInsertStruct;
  Start: Windows.SYSTEMTIME;
  Title: string;
  I: Integer;
begin
  InitCommonControlsEx(Wanted);
  LoadLibrary('riched20.dll');
  Window := Host('ToolbarWindow32', '', TBSTYLE_TOOLTIPS or TBSTYLE_FLAT, 10, 4, 32);
  Tool := Default(TTBButton);
  Tool.iBitmap := I_IMAGENONE;
  Tool.idCommand := RefreshCommand;
  Tool.fsState := TBSTATE_ENABLED;
  Tool.iString := -1;
  SendMessage(Window, TB_BUTTONSTRUCTSIZE, SizeOf(Tool), 0);
  SendMessage(Window, TB_ADDBUTTONSA, 1, PtrInt(@Tool));
  Tip := Default(TToolInfoA);
  Tip.cbSize := SizeOf(Tip) - SizeOf(Pointer);
  Tip.hwnd := Window;
  Tip.uId := RefreshCommand;
  Tip.lpszText := 'Refresh';
  SendMessage(SendMessage(Window, TB_GETTOOLTIPS, 0, 0), TTM_UPDATETIPTEXTA, 0, PtrInt(@Tip));
  Window := Host('SysDateTimePick32', 'Day', 0, 10, 112, 26);
  DateTimeToSystemTime(EncodeDate(2020, 2, 6), Start);
  SendMessage(Window, DTM_SETFORMATA, 0, PtrInt(PChar('yyyy-MM-dd')));
  SendMessage(Window, DTM_SETSYSTEMTIME, 0, PtrInt(@Start));
  SetWindowText(Host('RichEdit20W', 'Notes', ES_MULTILINE or ES_WANTRETURN, 10, 180, 90), 'Old text');
  Window := Host('SysTreeView32', 'Objects', TVS_HASBUTTONS or TVS_HASLINES or TVS_LINESATROOT, 440, 174, 170);
  for I := 0 to High(Nodes) do
  begin
    Title := LastName(Nodes[I]);
    Item := Default(TTVInsertStruct);
    if Parents[I] >= 0 then Item.hParent := Items[Parents[I]];
    Item.hInsertAfter := TVI_LAST;
    Item.item.mask := TVIF_TEXT;
    Item.item.pszText := PChar(Title);
    Items[I] := HTREEITEM(SendMessage(Window, TVM_INSERTITEMA, 0, PtrInt(@Item)));
  end;
  AddListView;
end;

procedure TMain.AddListView;
var
  List: TListView;
  I: Integer;
begin
  List := TListView.Create(Self);
  List.ViewStyle := vsReport;
  List.Checkboxes := True;
  List.ReadOnly := True;
  List.RowSelect := True;
  for I := 0 to 1 do
    with List.Columns.Add do
    begin
      Caption := Columns[I];
      Width := Px(120);
    end;
  for I := 1 to 83 do
    with List.Items.Add do
    begin
      Caption := Format('K%d', [OrderAt(I)]);
      SubItems.Add(Format('%d0', [OrderAt(I)]));
      Checked := OrderAt(I) mod 5 = 0;
    end;
  AddField(List, 'Orders', 440, 354, 190);
end;

procedure TMain.Use(const Event: string);
begin
  Note(Event);
  Status.Caption := Event;
end;

procedure TMain.Clicked(Sender: TObject);
begin
  if Sender is TMenuItem then Use('CSV') else Use('Refresh');
end;

function TMain.HostedValue(Holder: THost): string;
var
  Day: Windows.SYSTEMTIME;
  Buffer: array[0..255] of WideChar;
  I: Integer;
begin
  Result := '';
  case Holder.Kind of
    'SysDateTimePick32':
      if SendMessage(Holder.Inner, DTM_GETSYSTEMTIME, 0, PtrInt(@Day)) = GDT_VALID then
        Result := Format('%d-%.2d-%.2d', [Day.wYear, Day.wMonth, Day.wDay]);
    'RichEdit20W':
      if GetWindowTextW(Holder.Inner, Buffer, Length(Buffer)) > 0 then
        Result := StringReplace(UTF8Encode(WideString(PWideChar(Buffer))), #13#10, #10, [rfReplaceAll]);
    'SysTreeView32':
      for I := 0 to High(Nodes) do
        if HTREEITEM(SendMessage(Holder.Inner, TVM_GETNEXTITEM, TVGN_CARET, 0)) = Items[I] then Result := Nodes[I];
  end;
end;

function TMain.ValueOf(Control: TControl): string;
var
  Item: TListItem;
begin
  Result := '';
  if Control is THost then
    Result := HostedValue(THost(Control))
  else if Control is TRadioButton then
    Result := BoolToStr(TRadioButton(Control).Checked, 'Wholesale', 'Retail')
  else if Control is TDateEdit then
    Result := FormatDateTime('yyyy"-"mm"-"dd', TDateEdit(Control).Date)
  else if (Control is TTreeView) and (TTreeView(Control).Selected <> nil) then
    Result := TTreeView(Control).Selected.GetTextPath.Replace('/', ' > ')
  else if Control is TListView then
    for Item in TListView(Control).Items do
      Result := Result + Format('%s,%s,%s'#10, [Item.Caption, Item.SubItems[0], BoolToStr(Item.Checked, 'true', 'false')])
  else
    Result := inherited;
end;

begin
  DefaultFormatSettings.DateSeparator := '-';
  DeclareDPIAware;
  Application.Initialize;
  Application.CreateForm(TMain, Main);
  Application.Run;
end.
