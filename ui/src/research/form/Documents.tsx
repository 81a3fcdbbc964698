import { FilePlus, FileText, FolderPlus, Globe, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { chooseFiles, chooseFolder } from "../../backend/dialogs";
import { pickFiles } from "../../backend/files";
import { can } from "../../backend/ipc";
import type { FileBytes } from "../../backend/types/FileBytes";
import { IconButton } from "../../components/Button";
import { EncodingSelect } from "../../components/EncodingSelect";
import { Input } from "../../components/inputs";
import { attempt } from "../../state/toast";
import { t } from "../../locales";
import type { Request } from "./request";

const isAddress = (text: string): boolean => /^https?:\/\//i.test(text);

interface DocumentsProps {
  request: Request;
  onChange: (changes: Partial<Request>) => void;
  /** A browser sends files, since it may name no path. They are too large for the draft. */
  uploads: FileBytes[];
  onUploads: (uploads: FileBytes[]) => void;
}

/** The user's own files, folders and addresses. */
export function Documents({ request, onChange, uploads, onUploads }: DocumentsProps): ReactNode {
  const namesPaths = can("research_start");
  const placeholder = t(namesPaths ? "form.docs.placeholder" : "form.docs.address");
  const [typed, setTyped] = useState("");
  const { docs, docsOnly } = request;
  const add = (more: (string | undefined)[]): void => {
    const named = more.filter((doc): doc is string => Boolean(doc));
    if (named.length > 0) onChange({ docs: [...new Set([...docs, ...named])] });
  };
  const addTyped = (): void => {
    const text = typed.trim();
    add(isAddress(text) ? text.split(/\s+/) : [text]);
    setTyped("");
  };
  const addFiles = async (): Promise<void> => {
    if (namesPaths) return add(await chooseFiles());
    const picked = await pickFiles({ multiple: true });
    onUploads([...uploads.filter(({ name }) => !picked.some((file) => file.name === name)), ...picked]);
  };
  const rows = [
    ...docs.map((name) => ({ name, remove: () => onChange({ docs: docs.filter((other) => other !== name) }) })),
    ...uploads.map((file) => ({ name: file.name, remove: () => onUploads(uploads.filter((other) => other !== file)) })),
  ];
  return (
    <div className="flex flex-col gap-2 border-t pt-4">
      <h3 className="font-medium">{t("form.docs")}</h3>
      <div className="flex gap-1">
        <Input
          className="flex-1"
          aria-label={placeholder}
          placeholder={placeholder}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          onEnter={addTyped}
          onBlur={addTyped}
        />
        <IconButton icon={FilePlus} label={t("form.docs.files")} onClick={() => void attempt(addFiles)} />
        {namesPaths && (
          <IconButton
            icon={FolderPlus}
            label={t("form.docs.folder")}
            onClick={() => void attempt(async () => add([await chooseFolder()]))}
          />
        )}
      </div>
      {rows.length === 0 ? (
        <p className="text-xs text-muted">{t("form.docs.hint")}</p>
      ) : (
        <>
          <ul>
            {rows.map(({ name: doc, remove }) => (
              <li key={doc} className="flex items-center gap-2">
                {isAddress(doc) ? <Globe className="text-muted" /> : <FileText className="text-muted" />}
                <span title={doc} className="min-w-0 flex-1 truncate">
                  {doc}
                </span>
                <IconButton icon={X} label={t("common.remove")} onClick={remove} />
              </li>
            ))}
          </ul>
          <div className="flex flex-wrap items-center justify-between gap-2">
            <label className="flex items-center gap-2 phone:min-h-11">
              <input
                type="checkbox"
                checked={docsOnly}
                onChange={(event) => onChange({ docsOnly: event.target.checked })}
              />
              {t("form.docs.only")}
            </label>
            {!rows.every(({ name }) => isAddress(name)) && (
              <div className="flex items-center gap-2 text-muted">
                {t("encoding.label")}
                <EncodingSelect value={request.encoding} onChange={(encoding) => onChange({ encoding })} />
              </div>
            )}
          </div>
        </>
      )}
    </div>
  );
}
