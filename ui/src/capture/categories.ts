import { Bookmark, BookOpen, Briefcase, House, Lightbulb, type LucideIcon } from "lucide-react";
import type { Category } from "../backend/types/memos/Category";

export const CATEGORY_ICONS: Record<Category, LucideIcon> = {
  work: Briefcase,
  life: House,
  idea: Lightbulb,
  learning: BookOpen,
  bookmark: Bookmark,
};

export const CATEGORIES = Object.keys(CATEGORY_ICONS) as Category[];
